"""Where an export has got to, and how much more a page takes."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from recite.api.fields import Name
from recite.api.paging import reply_bytes
from recite.api.transfer.basics import Count
from recite.api.transfer.records import Record
from recite.store.table import FIRST, LAST, Key, Row, Table, key_of, read_range

PAGE_BYTES = 1_500_000
PAGE_SECONDS = 5

Step = Callable[[str], Iterable[tuple[str, Record]]]
"""Gives the records past a position, each with its own."""


class Place(BaseModel):
    """A cursor. An export has parts, a part has named sections, such as each pool, and a section has steps."""

    peer: Name | None = None
    """Set in the export of one peer."""
    sources: Annotated[str, Field(max_length=64)] | None = None
    """What `latest_change` gave when the export began."""
    part: Count = 0
    name: Name | None = None
    step: Count = 0
    after: Annotated[str, Field(pattern=r"^[^\x00]*$", max_length=300)] = ""
    written: int | None = None
    """What was written after the section began is left out, so that no record refers to one that was missed."""
    seq: int | None = None
    """The position of a peer's memory when the section began."""
    sent: Count = 0
    tries: Count = 0


class Taken(NamedTuple):
    records: list[Record]
    size: int
    rest: Place | None
    """None once the section is finished."""


class Changed(Exception):
    """The section is no longer as its earlier pages showed it."""


@dataclass
class Room:
    size: int
    until: float
    notices: list[str] = field(default_factory=list)

    @classmethod
    def of_a_page(cls) -> "Room":
        return cls(PAGE_BYTES, time.monotonic() + PAGE_SECONDS)

    def is_full(self, taken: int = 0) -> bool:
        return taken >= self.size or time.monotonic() > self.until

    def take(self, steps: Sequence[Step], place: Place) -> Taken:
        """It changes nothing, so a read that meets a write can run it again."""
        records: list[Record] = []
        size = 0
        for step in range(place.step, len(steps)):
            for after, record in steps[step](place.after if step == place.step else ""):
                records.append(record)
                size += reply_bytes(record)
                if self.is_full(size):
                    moved = {"step": step, "after": after, "sent": place.sent + len(records)}
                    return Taken(records, size, place.model_copy(update=moved))
        return Taken(records, size, None)


def rows_from(table: Table, start: Key, first: str) -> Iterator[Row]:
    """The rows under the prefix `start`, from the one whose key goes on with `first`."""
    return read_range(table, start.pk, start.sk + first or FIRST, start.sk + LAST, page_size=200)


def rows_after(table: Table, start: Key, after: str) -> Iterator[tuple[str, Row]]:
    """The rows past `after`, each with the rest of its key."""
    rows = ((key_of(row).sk.removeprefix(start.sk), row) for row in rows_from(table, start, after))
    return (each for each in rows if each[0] != after)
