"""Waits for an event or a job to reach a final status."""

import math
import time
from collections.abc import Callable
from typing import Any

from recite_client.polling import UNFINISHED


def until_final(
    read: Callable[[], Any], seconds: float = math.inf, *, pause: float = 0.02, max_pause: float = 2
) -> Any:
    """What `read` gives once its status is final, or after `seconds`."""
    deadline = time.monotonic() + seconds
    while (work := read())["status"] in UNFINISHED and (left := deadline - time.monotonic()) > 0:
        time.sleep(min(pause, left))
        pause = min(pause * 1.5, max_pause)
    return work
