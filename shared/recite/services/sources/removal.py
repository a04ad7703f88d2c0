"""Starts the erasure of a source."""

from recite.api.v1.sources import JobEnvelope
from recite.domain.access import Caller
from recite.domain.errors import NotFound
from recite.services.jobs.states import enqueue, find_job, send_wakeup
from recite.services.runtime import Runtime
from recite.services.sources.peers import changing, may_see
from recite.services.sources.records import ERASURE_JOB, find_source, listed, new_source_job, present_job
from recite.store.contention import retry_on_conflict
from recite.store.job_items import JobItem
from recite.store.source_items import SourceItem
from recite.store.table import Action


@retry_on_conflict
def erase_source(runtime: Runtime, caller: Caller, source_id: str) -> JobEnvelope:
    caller.require("ingest")
    account = caller.confined().account
    source = find_source(runtime, account, source_id)
    if source is None or not may_see(caller, source):
        raise NotFound("There is no such source.")
    changing(caller, source.peer_id)
    job = find_job(runtime, account, source.erasure) if source.erasure else None
    created = job is None
    if job is None:
        job, actions = erasing(runtime, source)
        runtime.table.transact([*actions, *listed(job)])
    send_wakeup(runtime, job)
    return JobEnvelope(created=created, job=present_job(runtime, job))


def erasing(runtime: Runtime, source: SourceItem) -> tuple[JobItem, list[Action]]:
    """The job that erases a source, and the actions that start it. Call `send_wakeup` once they are committed."""
    job = new_source_job(runtime, source, ERASURE_JOB)
    job.result, source.erasure = {"source_id": source.id}, job.id
    return job, [source.put_if_unchanged(), *enqueue(runtime, job)]
