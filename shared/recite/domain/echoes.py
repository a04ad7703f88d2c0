"""Links from a claim's mention to the other words that repeat it."""

from collections.abc import Iterator
from typing import NamedTuple


class Echo(NamedTuple):
    key: str
    mention: str
    message_id: str
    start: int
    end: int
    session: str
    """The hash of the label of the message's session."""


class Echoes:
    def __init__(self) -> None:
        self._by_key: dict[str, Echo] = {}
        self._named: dict[str, set[str]] = {}

    def __iter__(self) -> Iterator[Echo]:
        return iter(self._by_key.values())

    def __len__(self) -> int:
        return len(self._by_key)

    def put(self, echo: Echo) -> None:
        self._by_key[echo.key] = echo
        for name in (echo.mention, echo.message_id, echo.session):
            self._named.setdefault(name, set()).add(echo.key)

    def drop(self, key: str) -> None:
        if echo := self._by_key.pop(key, None):
            for name in (echo.mention, echo.message_id, echo.session):
                self._named[name].discard(key)

    def of(self, name: str) -> list[Echo]:
        """Those of a mention, in a message or in a session."""
        return [self._by_key[key] for key in sorted(self._named.get(name, ()))]
