"""Events are jobs as /v1 shows them."""

from collections import Counter

from recite.api.v1.messages import Event, QueueStatus
from recite.domain.access import Caller
from recite.domain.errors import NotFound, RevisionConflict
from recite.services.jobs.pointers import pending_jobs
from recite.services.jobs.states import enqueue, find_job, new_job, send_wakeup
from recite.services.messages.transcript import show_in_transcript
from recite.services.runtime import Runtime
from recite.services.sources.records import find_source
from recite.store.contention import retry_on_conflict
from recite.store.counters import total
from recite.store.inbox_items import all_writes, inbox
from recite.store.job_items import JobItem, JobPointer, busy_key, job_key, open_partition, peer_job_key
from recite.store.journal import settled_head
from recite.store.keys import digest
from recite.store.memory_items import memory
from recite.store.table import Key, read_prefix


def get_event(runtime: Runtime, caller: Caller, event_id: str) -> Event:
    caller.require("memory.read")
    return settled_event(runtime, require_job(runtime, caller, event_id))


def settled_event(runtime: Runtime, job: JobItem) -> Event:
    if job.status == "succeeded":
        # A large result may still be in its journal. Whoever hears "succeeded" must find every row in place.
        settled_head(runtime.table, memory(job.account, job.target))
    return present_event(job)


def run_again(runtime: Runtime, caller: Caller, event_id: str, *, release: bool) -> Event:
    """Retry a failed event, or release a quarantined one."""
    caller.require("memory.write")
    job = _requeue(runtime, caller, event_id, release)
    send_wakeup(runtime, job)
    return present_event(job)


def start_reindex(runtime: Runtime, caller: Caller) -> Event:
    caller.require("memory.write")
    job = new_job(runtime, caller.account, "reindex", "reindex")
    runtime.table.transact(enqueue(runtime, job))
    send_wakeup(runtime, job)
    return present_event(job)


def queue_status(runtime: Runtime, caller: Caller) -> QueueStatus:
    caller.require("memory.read")
    if caller.peer_id:
        jobs, written = _of_peer(runtime, caller.confined().account, digest(caller.peer_id))
        counts = Counter(job.status for job in jobs)
        counts["succeeded"] = len(written - {job.id for job in jobs if job.status != "succeeded"})
    else:
        counts = Counter(job.status for job in open_jobs(runtime, caller))
        # Counted last, so a job that finishes meanwhile is not missed.
        counts["succeeded"] = total(runtime.table, caller.account, "succeeded")
    return QueueStatus(**counts)


def open_jobs(runtime: Runtime, caller: Caller) -> list[JobItem]:
    if caller.peer_id:
        return _of_peer(runtime, caller.confined().account, digest(caller.peer_id))[0]
    job_ids = {pointer.job_id for pointer in pending_jobs(runtime.table, caller.account)}
    return _load(runtime, caller.account, job_ids | _pointed_at(runtime, Key(open_partition(caller.account), "")))


def require_job(runtime: Runtime, caller: Caller, job_id: str) -> JobItem:
    job = find_job(runtime, caller.confined().account, job_id)
    if job is None or (caller.peer_id and not job.belongs_to(digest(caller.peer_id))):
        raise NotFound("There is no such event.")
    return job


def present_event(job: JobItem) -> Event:
    claim_ids = job.result.get("claim_ids", [])
    return Event(event_id=job.id, claim_ids=claim_ids, done=job.result.get("done"), error=job.failure, **job.fields)


def _of_peer(runtime: Runtime, account: str, peer: str) -> tuple[list[JobItem], set[str]]:
    """A peer's open jobs, and the ids of all its writes. No other peer's rows are read."""
    # Writes are read first, so one that arrives meanwhile is not taken to have succeeded.
    writes = [write for write in all_writes(runtime.table, inbox(account, peer)) if not write.awaits_event]
    job_ids = {pointer.job_id for pointer in pending_jobs(runtime.table, account, peer)}
    job_ids |= _pointed_at(runtime, busy_key(account, peer, "")) | _pointed_at(runtime, peer_job_key(account, peer, ""))
    # Format 1 did not mark a failed write.
    job_ids |= {write.event_id for write in writes if write.quarantine or write.format == 1}
    return _load(runtime, account, job_ids), {write.event_id for write in writes}


def _pointed_at(runtime: Runtime, prefix: Key) -> set[str]:
    return {JobPointer.of(row).job_id for row in read_prefix(runtime.table, prefix)}


def _load(runtime: Runtime, account: str, job_ids: set[str]) -> list[JobItem]:
    return list(map(JobItem.of, runtime.table.batch_get([job_key(account, each) for each in job_ids]).values()))


@retry_on_conflict
def _requeue(runtime: Runtime, caller: Caller, event_id: str, release: bool) -> JobItem:
    job = require_job(runtime, caller, event_id)
    needed, verb = ("quarantined", "released") if release else ("failed", "retried")
    if job.status != needed:
        raise RevisionConflict(f"Only a {needed} event can be {verb}, and this one's status is {job.status}.")
    actions = show_in_transcript(runtime, job, shown=True, release=release)
    if release and (source := find_source(runtime, job.account, job.id)):
        source.quarantine = None
        actions.append(source.put_if_unchanged())
    runtime.table.transact([*enqueue(runtime, job), *actions])
    return job
