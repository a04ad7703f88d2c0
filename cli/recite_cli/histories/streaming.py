"""Reads the entries of a JSON file one at a time, so that memory is bounded by the largest."""

import io
from collections.abc import Iterator
from typing import IO, Any

import ijson

from recite.api.json_text import whole_characters
from recite_cli.encoding import encoding_of

Events = Iterator[tuple[str, Any]]
LISTS = ("results", "memories", "conversations")
"""The keys under which an object may wrap the entries."""
CHUNK = 256 * 1024
_ESCAPED_PAIR = len(r"\ud83d\ude00")
_DEPTH = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class Damaged(Exception):
    """Says, in a sentence, why the file cannot be read."""


def entries(file: IO[bytes]) -> Iterator[Any]:
    """The items of a list, or of the list that an object wraps. What else that object holds comes last."""
    encoding = encoding_of(file.read(2))
    file.seek(0)
    try:
        with io.TextIOWrapper(file, encoding, newline="") as text:
            events = ijson.basic_parse(_Utf8(text), buf_size=CHUNK, multiple_values=True)
            for event, _ in events:
                if event == "start_array":
                    yield from _items(events)
                elif event == "start_map":
                    yield from _unwrapped(events)
    except UnicodeError:
        raise Damaged("It is not valid UTF-8, nor UTF-16 with a byte-order mark. Save it as UTF-8.") from None
    except ijson.JSONError as error:
        said = error.args[0]
        # The lines after the first quote the file.
        cause = (said.decode(errors="replace") if isinstance(said, bytes) else str(said)).partition("\n")[0]
        if "premature EOF" in cause:
            raise Damaged("Its JSON stops before the end, so it was cut short.") from None
        raise Damaged(f"It is not valid JSON: {cause.rstrip('.')}.") from None


def _items(events: Events) -> Iterator[Any]:
    for event, value in events:
        if event == "end_array":
            return
        yield _built(event, value, events)


def _unwrapped(events: Events) -> Iterator[Any]:
    rest: dict[str, Any] = {}
    for event, key in events:
        if event == "end_map":
            break
        event, value = next(events)
        if key in LISTS and event == "start_array":
            yield from _items(events)
            rest[key] = []
        else:
            rest[key] = _built(event, value, events)
    yield rest


def _built(event: str, value: Any, events: Events) -> Any:
    builder, depth = ijson.ObjectBuilder(), 0
    while True:
        builder.event(event, value)
        depth += _DEPTH.get(event, 0)
        if not depth:
            # The builder refers to itself, so it would keep the value until the next collection.
            return vars(builder).pop("value")
        event, value = next(events)


class _Utf8:
    """The file as the parser needs it: UTF-8 with no byte-order mark, and no half of a surrogate pair."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        pieces = [self._text.read(size)]
        # An escape is judged whole, so no chunk ends near one.
        while "\\" in pieces[-1][-_ESCAPED_PAIR:]:
            pieces.append(self._text.read(8 * _ESCAPED_PAIR))
        return whole_characters("".join(pieces)).encode()
