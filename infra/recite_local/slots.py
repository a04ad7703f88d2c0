"""Bounds how many requests work at once. One that waits for a job does no work, so it gives up its slot meanwhile."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

WORKING = 32
T = TypeVar("T")


class Slots:
    def __init__(self, count: int = WORKING) -> None:
        self._free = threading.BoundedSemaphore(count)

    def run(self, work: Callable[[], T]) -> T:
        with self._free:
            return work()

    def sleep(self, seconds: float) -> None:
        """Only from within `run`."""
        self._free.release()
        try:
            time.sleep(seconds)
        finally:
            self._free.acquire()
