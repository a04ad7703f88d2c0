"""A token bucket for each key, in one instance's memory. A bucket holds one second's requests."""

import threading
from collections import OrderedDict
from collections.abc import Callable

from recite.domain.errors import RateLimited

MAX_KEYS = 10_000
# Buckets count thousandths of a request, so that a millisecond refills a whole number.
REQUEST = 1000


class RateLimit:
    def __init__(self, per_second: int, clock: Callable[[], int]) -> None:
        self._per_second, self._clock = per_second, clock
        self._lock = threading.Lock()
        self._buckets: OrderedDict[str, tuple[int, int]] = OrderedDict()
        """Each key's level and when it was taken, longest unused first. A forgotten key has a full bucket."""

    def admit(self, key: str) -> None:
        """A refused request takes nothing from the bucket, so a second's wait is always enough."""
        if not self._per_second:
            return
        full = self._per_second * REQUEST
        with self._lock:
            now = self._clock()
            level, then = self._buckets.pop(key, (full, now))
            level = min(full, level + max(0, now - then) * self._per_second)
            self._buckets[key] = (level - REQUEST if level >= REQUEST else level, now)
            if len(self._buckets) > MAX_KEYS:
                self._buckets.popitem(last=False)
        if level < REQUEST:
            raise RateLimited(f"This key is over its rate limit of {self._per_second} a second. Try again in a second.")
