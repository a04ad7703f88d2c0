"""JSON and JSON Lines: a line for each record, with its keys before its values and its escapes undone."""

import json
from array import array
from collections.abc import Iterator
from itertools import accumulate
from json.scanner import make_scanner
from typing import Any

from recite.api.json_text import without_strings
from recite.providers.documents.errors import Unreadable
from recite.providers.documents.fields import field_text, record_line
from recite.providers.documents.limits import check_length, join_within_limit

MAX_KEYS = 100
"""In the path of one value."""
MAX_NESTING = 500
# An object comes as a tuple of its pairs, so that a repeated key loses nothing. Numbers keep their digits.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False)
_STEPS = bytes.maketrans(b"[{]}", array("b", [1, 1, -1, -1]))
_CONTAINERS = frozenset((list, tuple))
_CONSTANTS = {None: "null", True: "true", False: "false", (): "{}"}

Path = tuple[str, ...]


def read_json(text: str) -> str:
    try:
        _check_nesting(text)
        # All of it is parsed first, which finds damage far sooner than laying it out would.
        return join_within_limit(_item_lines((), list(_values(text))), "\n")
    except json.JSONDecodeError as error:
        raise Unreadable(
            "damaged",
            f"The JSON is damaged at line {error.lineno}, column {error.colno}. "
            "Mend it, or send the file as text/plain.",
        ) from None
    except RecursionError:
        raise Unreadable("too_large", "The JSON is too large: it nests too deeply.") from None


def _values(text: str) -> Iterator[Any]:
    """A file can hold a million of them, so the scanner is called directly, without what `raw_decode` wraps it in."""
    scan, position, end = make_scanner(_DECODER), 0, len(text)  # type: ignore[arg-type]
    try:
        while position < end:
            if text[position].isspace():
                position += 1
            else:
                value, position = scan(text, position)
                yield value
    except StopIteration as stop:
        raise json.JSONDecodeError("Expecting value", text, stop.value) from None


def _check_nesting(text: str) -> None:
    outside = without_strings(text).encode()
    for brackets, most in ((b"{}[]", MAX_NESTING), (b"{}", MAX_KEYS)):
        steps = outside.translate(_STEPS, bytes(set(range(256)) - set(brackets)))
        # The innermost may be empty, and then adds nothing to a path.
        if max(accumulate(array("b", steps)), default=0) > most + 1:
            raise RecursionError


def _item_lines(path: Path, items: list[Any]) -> Iterator[str]:
    name = ".".join(path)
    # Each item gives at least a line with the name and a character, so a long list is refused before it is laid out.
    check_length(len(items) * len(field_text((name, "0"))))
    for item in items:
        if isinstance(item, tuple) and item:
            yield from _record_lines(path, item)
        elif _is_plain(item):
            yield field_text((name, _plain(item)))
        else:
            yield from _item_lines(path, item)


def _record_lines(path: Path, record: Any) -> Iterator[str]:
    """A record keeps the objects within it on its line. Lists of records follow it, named by their paths."""
    lists: list[tuple[Path, Any]] = []
    yield record_line(_plain_fields(path, record, lists))
    for name, items in lists:
        yield from _item_lines(name, items)


def _plain_fields(path: Path, record: Any, lists: list[tuple[Path, Any]]) -> Iterator[tuple[str, str]]:
    """Adds the other fields to `lists`."""
    if len(path) >= MAX_KEYS:
        raise RecursionError
    for key, item in record:
        name = (*path, key)
        if isinstance(item, tuple) and item:
            yield from _plain_fields(name, item, lists)
        elif _is_plain(item):
            yield ".".join(name), _plain(item)
        else:
            lists.append((name, item))


def _is_plain(value: Any) -> bool:
    return not isinstance(value, list) or _CONTAINERS.isdisjoint(map(type, value))


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_plain, value)) or "[]"
    return (value.strip() or '""') if isinstance(value, str) else _CONSTANTS[value]
