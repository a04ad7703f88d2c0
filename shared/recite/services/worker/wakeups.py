"""What a worker does with one message of the queue."""

from recite.services.erasure.retention import apply_retention
from recite.services.jobs.sweep import RETENTION
from recite.services.runtime import Runtime
from recite.services.worker.compaction import compact
from recite.services.worker.runner import run_job
from recite.store.keys import Namespace
from recite.store.queue import Wakeup

MAX_PAUSE_SECONDS = 300


def handle(runtime: Runtime, body: str) -> None:
    wakeup = Wakeup.from_json(body)
    if wakeup.compact:
        compact(runtime, Namespace(wakeup.account, *wakeup.compact))
    elif wakeup.job_id == RETENTION:
        apply_retention(runtime, wakeup.account)
    else:
        run_job(runtime, wakeup.account, wakeup.job_id)


def back_off(runtime: Runtime, receipt: str, receives: int) -> None:
    """Left alone, a failed message would block its group for the queue's whole visibility timeout."""
    runtime.queue.postpone(receipt, min(2**receives, MAX_PAUSE_SECONDS))
