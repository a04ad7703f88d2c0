"""What JSON must be before it is validated: whole characters, and few enough values.

Validation describes every fault that it finds, at up to 2 KB each, and one value can be at fault twice. Bounding the
values bounds that work for every model at once.
"""

import re
from collections.abc import Collection
from typing import Any

from pydantic_core import from_json

MAX_VALUES = 40_000
# A batch of 100 notes whose metadata is nothing but brackets stays within this. Each takes up to 200 bytes once parsed.
MAX_CONTAINERS = 500_000

_HIGH, _LOW = r"\\u[dD][89abAB][0-9a-fA-F]{2}", r"\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_HALF = re.compile(rf"{_HIGH}(?!{_LOW})|{_LOW}(?<!{_HIGH}{_LOW})")
# Stands in for an escaped backslash, which starts no escape. Decoded text never holds it.
_BACKSLASH = "\ud800"
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


class Crowded(ValueError):
    """Says, of a value that its catcher names, that it has too many parts."""


def whole_characters(text: str) -> str:
    """JSON with U+FFFD for each escaped half of a surrogate pair, as cutting a JavaScript string leaves one."""
    if "\\ud" not in text and "\\uD" not in text:
        return text
    return _HALF.sub(r"\\ufffd", text.replace("\\\\", _BACKSLASH)).replace(_BACKSLASH, "\\\\")


def without_strings(text: str) -> str:
    return _STRING.sub("", text)


def parse(text: str, allow_inf_nan: bool = False) -> Any:
    """Raises `ValueError`."""
    if _brackets(text) > MAX_CONTAINERS and _brackets(without_strings(text)) > MAX_CONTAINERS:
        raise Crowded(f"is over the limit of {MAX_CONTAINERS:,} lists and objects")
    return from_json(whole_characters(text), allow_inf_nan=allow_inf_nan)


def few_enough(value: Any, besides: Collection[str] = ()) -> Any:
    """`value`, or else `Crowded`. What fields named in `besides` hold is not counted."""
    room, longest, longest_in = MAX_VALUES, 0, ""
    waiting = [("", value)]
    while waiting:
        field, inner = waiting.pop()
        if not isinstance(inner, dict | list):
            continue
        if len(inner) > longest:
            longest, longest_in = len(inner), field
        room -= len(inner)
        if room < 0:
            where = f", with {longest:,} in {longest_in[:100]}" if longest_in else ""
            raise Crowded(f"is over the limit of {MAX_VALUES:,} values{where}")
        if isinstance(inner, list):
            waiting += ((field, each) for each in inner)
        else:
            waiting += (each for each in inner.items() if each[0] not in besides)
    return value


def _brackets(text: str) -> int:
    return text.count("[") + text.count("{")
