"""Wakes the jobs that a lost message left behind and the retentions that are due, and removes unwanted uploads."""

from recite.services.jobs.states import wakeup
from recite.services.jobs.uploads import remove_unwanted_uploads
from recite.services.runtime import Runtime
from recite.services.telemetry import log_oldest_job
from recite.store.account_items import VISITS
from recite.store.job_items import PENDING_SHARDS, JobPointer, pending_partition
from recite.store.keys import ordered
from recite.store.queue import Wakeup
from recite.store.table import FIRST, LAST, key_of, read_range

OVERDUE_MS = 120_000
RETENTION = "retention"
"""In a wakeup, in place of a job's id. An earlier release finds no such job, and drops the message."""


def sweep(runtime: Runtime, older_than_ms: int = OVERDUE_MS) -> int:
    """Returns how many jobs it woke."""
    woken = wake_jobs(runtime, older_than_ms)
    for visit in map(key_of, read_range(runtime.table, VISITS, FIRST, ordered(runtime.clock()) + LAST)):
        runtime.queue.send(visit_wakeup(visit.sk.partition("#")[2]))
    remove_unwanted_uploads(runtime)
    return woken


def visit_wakeup(account: str) -> Wakeup:
    return wakeup(account, RETENTION, RETENTION)


def wake_jobs(runtime: Runtime, older_than_ms: int) -> int:
    """Waking a job that is merely slow does no harm."""
    now = runtime.clock()
    rows = (row for shard in PENDING_SHARDS for row in read_range(runtime.table, pending_partition(shard), FIRST, LAST))
    overdue = [
        pointer for pointer in map(JobPointer.of, rows) if pointer.since <= now - older_than_ms or not older_than_ms
    ]
    overdue.sort(key=lambda pointer: pointer.since)
    # A metric is billed for each hour in which it is sent, so an idle stack sends none.
    if overdue:
        log_oldest_job(now - overdue[0].since)
    for pointer in overdue:
        runtime.queue.send(wakeup(pointer.account, pointer.job_id, pointer.target))
    return len(overdue)
