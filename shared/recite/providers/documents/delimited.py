"""CSV and its relatives: a line for each row, with the header's name before each value."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import StringIO
from itertools import chain, islice, repeat, starmap
from typing import TYPE_CHECKING

from recite.providers.documents.errors import Unreadable
from recite.providers.documents.fields import field_text
from recite.providers.documents.grid import row_line
from recite.providers.documents.limits import MAX_CHARACTERS, join_within_limit

if TYPE_CHECKING:
    from _csv import Reader

# A tie goes to the earlier: values hold commas more often than semicolons, as in "Tea;3,50".
_USUAL, _RARE = "\t;|,", "\x1f~^:"
_DECLARED = re.compile(r'"?sep=([^"\n ])"?\n', re.IGNORECASE)
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 50, 100_000
_SHORT_ROWS = 16_384
# Years can head columns. Other numbers, dates and times are data.
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[\W_]*\d[\W\dTZ]*")

csv.field_size_limit(MAX_CHARACTERS)


def read_delimited(text: str) -> str:
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    reader = _reader(text, declared[1] if declared else _separator(text[:_SAMPLE_CHARACTERS]), strict=True)
    try:
        return join_within_limit(_lines(reader), "\n")
    except csv.Error:
        raise Unreadable(
            "damaged",
            f"The table is damaged: a quotation mark is misplaced or unclosed, by line {reader.line_num}. "
            "Mend it, or send the file as text/plain.",
        ) from None


def _reader(text: str, separator: str, *, strict: bool = False) -> "Reader":
    return csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(sample: str) -> str:
    """The one that cuts most rows into the same number of cells. csv.Sniffer gives up on rows of unequal length."""

    def fit(separator: str) -> tuple[int, int]:
        widths = [len(row) for row in islice(filter(None, _reader(sample, separator)), _SAMPLE_ROWS)]
        alike = max(Counter(width for width in widths if width > 1).values(), default=0)
        if separator in _RARE:
            return alike if alike == len(widths) > 1 else 0, 0
        return sum(width > 1 for width in widths), alike

    best = max(_USUAL + _RARE, key=fit)
    return best if any(fit(best)) else ","


def _lines(reader: Iterator[list[str]]) -> Iterator[str]:
    filled = (row for row in filter(None, reader) if "".join(row).strip())
    opening = [_tidy(row) for row in islice(filled, _SAMPLE_ROWS)]
    # A sheet can start with titles, which fill only their first cell.
    titles = next((number for number, row in enumerate(opening) if any(row[1:])), 0)
    rows = chain(opening[titles:], filter(None, reader))
    header = next(rows, [])
    has_names = not any(map(_FIGURE.fullmatch, header))

    # A file has room for a million rows only if they are so short that they repeat.
    @lru_cache(maxsize=_SHORT_ROWS)
    def line(*row: str) -> str:
        if has_names:
            names = header if len(row) <= len(header) else chain(header, repeat(""))
            return " | ".join(filter(None, map(field_text, zip(names, row, strict=False))))
        return row_line(cells) if any(cells := _tidy(row)) else ""

    return chain((row[0] for row in opening[:titles]), [row_line(header)], starmap(line, rows))


def _tidy(row: Iterable[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in row]
