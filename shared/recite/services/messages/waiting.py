"""Holds a write's reply until its event is final."""

from recite.api.v1.messages import Event
from recite.domain.errors import Unavailable
from recite.services.jobs.states import find_job
from recite.services.messages.events import present_event, settled_event
from recite.services.runtime import Runtime
from recite.services.telemetry import log_failure
from recite.store.deadline import may_retry
from recite.store.job_items import JobItem

WAIT_MS = 20_000
# A short job is noticed soon after it ends, and the longest wait reads one small row about 30 times.
FIRST_PAUSE_MS, GROWTH, LONGEST_PAUSE_MS = 50, 1.3, 1000


def await_event(runtime: Runtime, job: JobItem, began: int) -> Event:
    """The time counts from when the request `began`, so a slow write leaves less of it."""
    pause: float = FIRST_PAUSE_MS
    try:
        while job.unfinished and (left := began + WAIT_MS - runtime.clock()) > 0 and may_retry():
            runtime.sleep(min(pause, left) / 1000)
            pause = min(pause * GROWTH, LONGEST_PAUSE_MS)
            if (fresh := find_job(runtime, job.account, job.id)) is None:
                break
            job = fresh
        return settled_event(runtime, job)
    except Unavailable as error:
        # The write is stored, and an error would have the caller send it again. The event is there to poll.
        log_failure(error)
        return present_event(job)
