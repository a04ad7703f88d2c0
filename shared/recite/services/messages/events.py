"""Events are jobs as /v1 shows them."""

from collections import Counter
from collections.abc import Iterator

from recite.api.v1.messages import Event, QueueStatus
from recite.domain.access import Caller
from recite.domain.errors import NotFound, RevisionConflict
from recite.services.jobs.states import enqueue, find_job, new_job, send_wakeup
from recite.services.messages.transcript import show_in_transcript
from recite.services.runtime import Runtime
from recite.services.sources.records import find_source
from recite.store.contention import retry_on_conflict
from recite.store.counters import total
from recite.store.job_items import JobItem, JobPointer, job_key, open_partition
from recite.store.journal import settled_head
from recite.store.memory_items import memory
from recite.store.table import Key, read_prefix


def get_event(runtime: Runtime, caller: Caller, event_id: str) -> Event:
    caller.require("memory.read")
    job = require_job(runtime, caller, event_id)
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
    counts = Counter(job.status for job in open_jobs(runtime, caller.account))
    # Counted last, so a job that finishes meanwhile is not missed.
    counts["succeeded"] = total(runtime.table, caller.account, "succeeded")
    return QueueStatus(**counts)


def open_jobs(runtime: Runtime, account: str) -> Iterator[JobItem]:
    pointers = map(JobPointer.of, read_prefix(runtime.table, Key(open_partition(account), "")))
    return map(JobItem.of, runtime.table.batch_get(list({job_key(account, each.job_id) for each in pointers})).values())


def require_job(runtime: Runtime, caller: Caller, job_id: str) -> JobItem:
    job = find_job(runtime, caller.account, job_id)
    if job is None:
        raise NotFound("There is no such event.")
    return job


def present_event(job: JobItem) -> Event:
    claim_ids = job.result.get("claim_ids", [])
    return Event(event_id=job.id, claim_ids=claim_ids, done=job.result.get("done"), error=job.failure, **job.fields)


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
