"""Reads sources and their jobs."""

from collections.abc import Collection, Iterable

from recite.api.v1.sources import Job, JobEnvelope, JobRequest, JobResult, Origin, Records, SourceText
from recite.domain.access import Caller
from recite.domain.errors import InvalidSource, NotFound
from recite.services.jobs.states import MAX_ATTEMPTS, JobFailed, find_job, new_job
from recite.services.runtime import Runtime
from recite.services.sources.peers import may_see
from recite.store.item import Item
from recite.store.job_items import JobItem
from recite.store.keys import digest
from recite.store.source_items import (
    PRIVATE,
    SourceItem,
    listed_job_key,
    of_peer,
    source_key,
    sources_target,
    text_blob,
)
from recite.store.table import Action

JOB, ERASURE_JOB = "ingest", "erase_source"
ERASED = "The source was erased before it was ingested."


def find_sources(runtime: Runtime, account: str, source_ids: Iterable[str]) -> dict[str, SourceItem]:
    """Those that exist, shared or private, in the order given."""
    keys = [
        source_key(account, each, private=private) for each in dict.fromkeys(source_ids) for private in (False, True)
    ]
    rows = runtime.table.batch_get(keys) if keys else {}
    return {source.id: source for source in (SourceItem.of(rows[key]) for key in keys if key in rows)}


def find_source(runtime: Runtime, account: str, source_id: str) -> SourceItem | None:
    return find_sources(runtime, account, [source_id]).get(source_id)


def source_of(runtime: Runtime, job: JobItem) -> SourceItem:
    source = find_source(runtime, job.account, job.id)
    if source is None or source.erasure:
        raise JobFailed("erased", ERASED)
    return source


def require_sources(
    runtime: Runtime, account: str, source_ids: Iterable[object], peer_ids: Collection[str] = ()
) -> list[str]:
    """A private source exists only for its own peer."""
    names = list(dict.fromkeys(map(str, source_ids)))
    found = find_sources(runtime, account, names)
    for name in names:
        if name not in found or not found[name].readable or found[name].peer_id not in (None, *peer_ids):
            raise InvalidSource(f"source_ids names {name}, which does not exist or has not succeeded.")
    return names


def new_source_job(runtime: Runtime, source: SourceItem, kind: str) -> JobItem:
    job = new_job(runtime, source.account, kind, sources_target(source.peer))
    job.peer = source.peer
    return job


def listed(job: JobItem) -> list[Action]:
    """The rows by which the account's keys, and those of a private source's peer, list the job."""
    shelves = [PRIVATE, of_peer(job.peer)] if job.peer else [""]
    return [Item.at(listed_job_key(job.account, job.created_at, job.id, shelf)).put() for shelf in shelves]


def get_source(runtime: Runtime, caller: Caller, source_id: str, offset: int, limit: int) -> SourceText:
    caller.require("ingest")
    account = caller.confined().account
    source = find_source(runtime, account, source_id)
    is_shown = source and source.readable and may_see(caller, source)
    data = runtime.blobs.get(text_blob(account, source_id)) if is_shown else None
    if source is None or data is None:
        raise NotFound("There is no such source, or its job has not succeeded.")
    text, end = data.decode(), offset + limit
    return SourceText(
        **source.fields,
        source=origin_of(source),
        offset=offset,
        text=text[offset:end],
        next_offset=end if end < len(text) else None,
    )


def get_job(runtime: Runtime, caller: Caller, job_id: str) -> JobEnvelope:
    caller.require("ingest")
    job = find_job(runtime, caller.confined().account, job_id)
    is_anothers = job and caller.peer_id and job.target not in map(sources_target, (None, digest(caller.peer_id)))
    if job is None or job.kind not in (JOB, ERASURE_JOB) or is_anothers:
        raise NotFound("There is no such ingest job.")
    return JobEnvelope(job=present_job(runtime, job))


def present_job(runtime: Runtime, job: JobItem) -> Job:
    source_id = job.result.get("source_id", job.id)
    source = find_source(runtime, job.account, source_id) if job.kind == JOB else None
    origin = origin_of(source) if source and not source.erasure else None
    result = JobResult(records=records_of(job.result.get("passages", 0)), warnings=job.warnings, source=origin)
    fields = job.fields
    fields["result"] = result if job.status == "succeeded" else None
    fields["source_id"] = source_id
    return Job(**fields, id=job.id, request=JobRequest(source=origin) if origin else None, max_attempts=MAX_ATTEMPTS)


def origin_of(source: SourceItem) -> Origin:
    is_url = source.origin == "url"
    return Origin(
        kind=source.origin,
        title=source.label,
        filename=None if is_url else source.label,
        url=source.label if is_url else None,
        content_type=source.content_type,
        dated_at=source.dated_at,
        bytes=source.size,
    )


def records_of(passages: int) -> Records:
    return Records(total=passages, source_excerpts=passages)
