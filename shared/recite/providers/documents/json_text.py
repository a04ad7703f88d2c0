"""JSON and JSON Lines: a line for each record, with its keys before its values and its escapes undone."""

import json
import re
from collections.abc import Iterator
from typing import Any

from recite.providers.documents.errors import Unreadable
from recite.providers.documents.fields import record_line
from recite.providers.documents.limits import join_within_limit

MAX_KEYS = 100
"""In the path of one value."""
_SPACE = re.compile(r"\s*")
# An object comes as a tuple of its pairs, so that a repeated key loses nothing. Numbers keep their digits.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False)

Path = tuple[str, ...]


def read_json(text: str) -> str:
    try:
        return join_within_limit((line for value in _values(text) for line in _lines((), value)), "\n")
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
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = _DECODER.raw_decode(text, space.end())
        yield value


def _lines(path: Path, value: Any) -> Iterator[str]:
    """A record keeps the objects within it on its line. Lists of records follow it, named by their paths."""
    if isinstance(value, list) and not _is_plain(value):
        for item in value:
            yield from _lines(path, item)
        return
    yield record_line((".".join(name), _plain(item)) for name, item in _fields(path, value) if _is_plain(item))
    for name, item in _fields(path, value):
        if not _is_plain(item):
            yield from _lines(name, item)


def _fields(path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
    if len(path) > MAX_KEYS:
        raise RecursionError
    if isinstance(value, tuple) and value:
        for key, item in value:
            yield from _fields((*path, key), item)
    else:
        yield path, value


def _is_plain(value: Any) -> bool:
    return not isinstance(value, list) or not any(isinstance(item, list | tuple) for item in value)


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_plain, value)) or "[]"
    return (value.strip() or '""') if isinstance(value, str) else "{}" if value == () else json.dumps(value)
