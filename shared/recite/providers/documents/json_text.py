"""JSON and JSON Lines: a line for each record, with its keys before its values and its escapes undone."""

import json
import re
from array import array
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from recite.api.json_text import without_strings
from recite.providers.documents.errors import Unreadable
from recite.providers.documents.fields import field_text, record_line
from recite.providers.documents.limits import join_within_limit

MAX_KEYS = 100
"""In the path of one value."""
MAX_NESTING = 500
_VALUE_START = re.compile(r"\S")
# An object comes as a tuple of its pairs, so that a repeated key loses nothing. Numbers keep their digits.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False)
_STEPS = bytes.maketrans(b"[{]}", array("b", [1, 1, -1, -1]))
_CONTAINERS = frozenset((list, tuple))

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
    position = 0
    while start := _VALUE_START.search(text, position):
        value, position = _DECODER.raw_decode(text, start.start())
        yield value


def _check_nesting(text: str) -> None:
    outside = without_strings(text).encode()
    for brackets, most in ((b"{}[]", MAX_NESTING), (b"{}", MAX_KEYS)):
        steps = outside.translate(_STEPS, bytes(set(range(256)) - set(brackets)))
        # The innermost may be empty, and then adds nothing to a path.
        if max(accumulate(array("b", steps)), default=0) > most + 1:
            raise RecursionError


def _item_lines(path: Path, items: list[Any]) -> Iterator[str]:
    name = ".".join(path)
    for item in items:
        if isinstance(item, tuple) and item:
            yield from _record_lines(path, item)
        elif _is_plain(item):
            yield field_text((name, _plain(item)))
        else:
            yield from _item_lines(path, item)


def _record_lines(path: Path, record: Any) -> Iterator[str]:
    """A record keeps the objects within it on its line. Lists of records follow it, named by their paths."""
    lists = []

    def plain_fields() -> Iterator[tuple[str, str]]:
        for name, item in _fields(path, record):
            if _is_plain(item):
                yield ".".join(name), _plain(item)
            else:
                lists.append((name, item))

    yield record_line(plain_fields())
    for name, items in lists:
        yield from _item_lines(name, items)


def _fields(path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
    if len(path) > MAX_KEYS:
        raise RecursionError
    if isinstance(value, tuple) and value:
        for key, item in value:
            yield from _fields((*path, key), item)
    else:
        yield path, value


def _is_plain(value: Any) -> bool:
    return not isinstance(value, list) or _CONTAINERS.isdisjoint(map(type, value))


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_plain, value)) or "[]"
    return (value.strip() or '""') if isinstance(value, str) else "{}" if value == () else json.dumps(value)
