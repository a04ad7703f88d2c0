"""Reads sources and their jobs."""

from collections.abc import Iterable
from itertools import islice
from typing import Annotated

from pydantic import StringConstraints, TypeAdapter

from recite.api.paging import from_cursor, to_cursor
from recite.api.v1.sources import (
    Job,
    JobEnvelope,
    JobList,
    JobRequest,
    JobResult,
    Origin,
    Pagination,
    Records,
    SourceText,
)
from recite.domain.access import Caller
from recite.domain.errors import InvalidSource, NotFound
from recite.services.jobs.states import MAX_ATTEMPTS, find_job
from recite.services.runtime import Runtime
from recite.store.job_items import JobItem, job_key
from recite.store.source_items import LISTED_JOB, SourceItem, records_partition, source_key, text_blob
from recite.store.table import LAST, key_of, read_range

JOB, ERASURE_JOB = "ingest", "erase_source"
# An account's sources share one log, so their jobs take turns.
TARGET = "sources"
_CURSOR: TypeAdapter[str] = TypeAdapter(Annotated[str, StringConstraints(pattern=r"^job#[0-9a-f#-]{1,60}$")])


def find_source(runtime: Runtime, account: str, source_id: str) -> SourceItem | None:
    return SourceItem.find(runtime.table, source_key(account, source_id))


def require_sources(runtime: Runtime, account: str, source_ids: Iterable[object]) -> list[str]:
    keys = {str(each): source_key(account, str(each)) for each in source_ids}
    rows = runtime.table.batch_get(list(keys.values())) if keys else {}
    for source_id, key in keys.items():
        if key not in rows or not SourceItem.of(rows[key]).readable:
            raise InvalidSource(f"source_ids names {source_id}, which does not exist or has not succeeded.")
    return list(keys)


def get_source(runtime: Runtime, caller: Caller, source_id: str, offset: int, limit: int) -> SourceText:
    caller.require("ingest")
    source = find_source(runtime, caller.account, source_id)
    data = runtime.blobs.get(text_blob(caller.account, source_id)) if source and source.readable else None
    if source is None or data is None:
        raise NotFound("There is no such source, or its job has not succeeded.")
    text, end = data.decode(), offset + limit
    return SourceText(
        id=source.id,
        source=origin_of(source),
        file_type=source.file_type,
        characters=len(text),
        offset=offset,
        text=text[offset:end],
        next_offset=end if end < len(text) else None,
    )


def get_job(runtime: Runtime, caller: Caller, job_id: str) -> JobEnvelope:
    caller.require("ingest")
    job = find_job(runtime, caller.account, job_id)
    if job is None or job.kind not in (JOB, ERASURE_JOB):
        raise NotFound("There is no such ingest job.")
    return JobEnvelope(job=present_job(runtime, job))


def list_jobs(runtime: Runtime, caller: Caller, limit: int, cursor: str | None) -> JobList:
    """Latest first."""
    caller.require("ingest")
    start = from_cursor(cursor, _CURSOR) if cursor else LISTED_JOB + LAST
    rows = read_range(
        runtime.table, records_partition(caller.account), LISTED_JOB, start, reverse=True, page_size=limit + 1
    )
    listed = [key_of(row).sk for row in islice(rows, limit + 1)]
    keys = [job_key(caller.account, sk.rpartition("#")[2]) for sk in listed[:limit]]
    found = runtime.table.batch_get(keys)
    jobs = [present_job(runtime, JobItem.of(found[key])) for key in keys if key in found]
    next_cursor = to_cursor(listed[limit]) if len(listed) > limit else None
    return JobList(jobs=jobs, pagination=Pagination(limit=limit, next_cursor=next_cursor))


def present_job(runtime: Runtime, job: JobItem) -> Job:
    source = find_source(runtime, job.account, job.id) if job.kind == JOB else None
    origin = origin_of(source) if source and not source.erasure else None
    result = JobResult(records=records_of(job.result.get("passages", 0)), warnings=job.warnings, source=origin)
    fields = job.fields
    fields["result"] = result if job.status == "succeeded" else None
    fields["source_id"] = job.result.get("source_id", job.id)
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
