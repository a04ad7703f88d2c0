"""Waits for an event or a job to reach a final status."""

import time
from collections.abc import Callable
from typing import TypeVar

from recite_client.calls import Pause, Plan

T = TypeVar("T")
UNFINISHED = ("queued", "running")
WAIT_SECONDS = 300
FIRST_PAUSE_SECONDS = 0.02
LONGEST_PAUSE_SECONDS = 2


def until_final(read: Callable[[], Plan[T]], status: Callable[[T], str], seconds: float) -> Plan[T]:
    deadline, pause = time.monotonic() + seconds, FIRST_PAUSE_SECONDS
    while status(work := (yield from read())) in UNFINISHED and (left := deadline - time.monotonic()) > 0:
        yield Pause(min(pause, left))
        pause = min(pause * 1.5, LONGEST_PAUSE_SECONDS)
    return work
