"""What a worker does with one message of the queue."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from recite.domain.errors import Unavailable
from recite.services.erasure.retention import apply_retention
from recite.services.jobs.sweep import RETENTION
from recite.services.runtime import Runtime
from recite.services.telemetry import log_failure
from recite.services.worker.compaction import compact
from recite.services.worker.runner import run_job
from recite.store.keys import Namespace
from recite.store.queue import Wakeup

MAX_PAUSE_SECONDS = 300
LEASE_SECONDS = 60
# Most batches end before the first renewal, and pay for no call. Two renewals in a row may be lost.
FIRST_RENEWAL_SECONDS, RENEWAL_SECONDS = 2.0, 15.0


def handle(runtime: Runtime, body: str) -> None:
    wakeup = Wakeup.from_json(body)
    if wakeup.compact:
        compact(runtime, Namespace(wakeup.account, *wakeup.compact))
    elif wakeup.job_id == RETENTION:
        apply_retention(runtime, wakeup.account)
    else:
        run_job(runtime, wakeup.account, wakeup.job_id)


@contextmanager
def leased(runtime: Runtime, receipts: Sequence[str]) -> Iterator[None]:
    """Keeps a batch hidden only a little longer than this process lives, so that a crash soon frees its groups.

    A lease that lapses under a live worker gives its job a second one, which every job tolerates.
    """
    done = threading.Event()

    def renew() -> None:
        pause = FIRST_RENEWAL_SECONDS
        while not done.wait(pause):
            pause = RENEWAL_SECONDS
            for receipt in receipts:
                try:
                    runtime.queue.postpone(receipt, LEASE_SECONDS)
                except Unavailable as error:
                    log_failure(error)

    renewer = threading.Thread(target=renew, name="lease", daemon=True)
    renewer.start()
    try:
        yield
    finally:
        # A late renewal would undo `back_off`.
        done.set()
        renewer.join()


def back_off(runtime: Runtime, receipt: str, receives: int) -> None:
    """Left alone, a failed message would block its group for the queue's whole visibility timeout."""
    runtime.queue.postpone(receipt, min(2**receives, MAX_PAUSE_SECONDS))
