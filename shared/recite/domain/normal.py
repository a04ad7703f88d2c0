"""Unicode normalisation in linear time."""

import re
import unicodedata
from itertools import pairwise
from typing import Literal

# Every character that is or decomposes into a combining mark is of this class, as are emoji and other symbols.
_MARKS = re.compile(r"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f]){32}")
HONORIFIC = "\ufdfa"
"""An Arabic ligature that decomposes into 18 characters. Taking it for a space keeps a text near its size."""


def normalized(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """Python sorts a run of marks in quadratic time, so one longer than any language has is sorted in pieces."""
    if text.isascii():
        return text
    cuts = [0, *(run.end() for run in _MARKS.finditer(text)), len(text)]
    return "".join(unicodedata.normalize(form, text[start:end]) for start, end in pairwise(cuts))
