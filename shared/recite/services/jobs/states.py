"""A job's changes of status, as actions for the transaction that causes them."""

import uuid
from typing import Any

from recite.api.v1.messages import Failure, Status
from recite.services.runtime import Runtime
from recite.store.counters import add_to
from recite.store.job_items import JobItem, JobPointer, busy_key, job_key, pending_key, stuck_key, write_id_prefix
from recite.store.keys import digest
from recite.store.queue import Wakeup
from recite.store.table import Action, Delete, Key, Put

MAX_ATTEMPTS = 5


class JobFailed(Exception):
    """The job cannot succeed as it is. The message is for its caller, and quotes no user text."""

    def __init__(self, code: str, message: str, *, retryable: bool = False) -> None:
        super().__init__(message)
        self.failure = Failure(code=code, message=message, retryable=retryable)


def new_job(runtime: Runtime, account: str, kind: str, target: str, **params: Any) -> JobItem:
    now, key = runtime.clock(), job_key(account, str(uuid.uuid4()))
    return JobItem.at(key, account=account, kind=kind, target=target, params=params, created_at=now, updated_at=now)


def new_write_job(runtime: Runtime, account: str, peer: str, session: str) -> JobItem:
    """Writes are nearly all of the jobs, so each makes do with one pointer. `peer` and `session` are hashes."""
    job, prefix = new_job(runtime, account, "messages", peer, written_in=session), write_id_prefix(account, peer)
    job.sk, job.pending_only = prefix + job.id[len(prefix) :], True
    return job


def find_job(runtime: Runtime, account: str, job_id: str) -> JobItem | None:
    return JobItem.find(runtime.table, job_key(account, job_id))


def unfinished_job(runtime: Runtime, job: JobItem) -> JobItem | None:
    """The job as it is now, or None if another delivery has finished it."""
    fresh = find_job(runtime, job.account, job.id)
    return fresh if fresh and fresh.unfinished else None


def enqueue(runtime: Runtime, job: JobItem) -> list[Action]:
    """Call `send_wakeup` once these are committed."""
    again = [] if job.unfinished else [Delete(stuck_key(job.account, job.id))]
    job.status, job.attempts, job.failure, job.completed_at = "queued", 0, None, None
    job.updated_at = runtime.clock()
    return [job.put_if_unchanged(), *(_pointer(job, key) for key in (*_unfinished_keys(job), *job.peer_keys)), *again]


def finish(runtime: Runtime, job: JobItem, status: Status, failure: Failure | None = None) -> list[Action]:
    job.status, job.failure = status, failure.model_dump() if failure else None
    job.updated_at = job.completed_at = runtime.clock()
    outcome: list[Action]
    if status == "succeeded":
        outcome = [add_to(runtime.table, job.account, "succeeded"), *map(Delete, job.peer_keys)]
    else:
        outcome = [_pointer(job, stuck_key(job.account, job.id))]
    pointers, job.pending_only = _unfinished_keys(job), None
    return [job.put_if_unchanged(), *map(Delete, pointers), *outcome]


def wakeup(account: str, job_id: str, target: str) -> Wakeup:
    return Wakeup(account, job_id, digest(f"{target}#{account}"))


def send_wakeup(runtime: Runtime, job: JobItem) -> None:
    runtime.send(wakeup(job.account, job.id, job.target))


def _unfinished_keys(job: JobItem) -> list[Key]:
    busy = [] if job.pending_only else [busy_key(job.account, job.target, job.id)]
    return [*busy, pending_key(job.account, job.id)]


def _pointer(job: JobItem, key: Key) -> Put:
    session = job.params.get("written_in")
    return JobPointer.at(
        key, account=job.account, job_id=job.id, target=job.target, since=job.updated_at, session=session
    ).put()
