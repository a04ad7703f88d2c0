"""How much of an instance's memory its views may take."""

from dataclasses import dataclass
from typing import Self

MEGABYTE = 1024 * 1024
# The interpreter, the libraries, all three models and an ordinary request. `python -m benchmarks.memory` measures them.
RESERVED_BYTES = 368 * MEGABYTE
# Only a function without models can run in less than the reserve, so some of it is free after all.
MIN_ROOM_BYTES = 32 * MEGABYTE
DEFAULT_CACHE_BYTES = 600 * MEGABYTE
CACHE_SHARE = 0.43
# A larger view would take most of a request's 29 seconds to load.
MAX_VIEW_BYTES = 500 * 10**6
# Saving a snapshot takes nearly three times the view, and loading one twice. A view is admitted at a figure between
# the two, so that one which has just outgrown its limit can still be read and emptied.
COPIES_TO_SAVE, COPIES_TO_LOAD = 2.9, 2.5


@dataclass(frozen=True)
class Budget:
    cache_bytes: int
    """For the views that are kept between requests."""
    room_bytes: float
    """For those, and for the copies that loading or saving one makes."""

    @classmethod
    def of(cls, memory_bytes: int | None, cache_bytes: int | None) -> Self:
        """Off Lambda the memory is not known, and only the cache is bounded."""
        if memory_bytes is None:
            return cls(DEFAULT_CACHE_BYTES if cache_bytes is None else cache_bytes, float("inf"))
        room = max(memory_bytes - RESERVED_BYTES, MIN_ROOM_BYTES)
        cache = int(room * CACHE_SHARE) if cache_bytes is None else cache_bytes
        return cls(cache, max(room, cache))

    @property
    def view_bytes(self) -> int:
        """A view that is larger may not grow."""
        return int(min(MAX_VIEW_BYTES, self.room_bytes / COPIES_TO_SAVE))
