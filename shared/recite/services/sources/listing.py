"""Lists sources and their jobs. Each peer's have rows of their own, so that listing them reads no other's."""

import heapq
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from pydantic import StringConstraints, TypeAdapter

from recite.api.paging import from_cursor, to_cursor
from recite.api.transfer.basics import Uuid
from recite.api.v1.sources import JobList, ListedSource, Pagination, SourceList, SourceListing
from recite.domain.access import Caller
from recite.services.runtime import Runtime
from recite.services.sources.records import find_sources, origin_of, present_job
from recite.store.job_items import JobItem, job_key
from recite.store.keys import digest
from recite.store.source_items import LISTED_JOB, PRIVATE, RECORD, SourceItem, of_peer, records_partition
from recite.store.table import LAST, key_of, read_range

PAGE_ROWS = 101
_JOB_CURSOR: TypeAdapter[str] = TypeAdapter(Annotated[str, StringConstraints(pattern=r"^job#[0-9a-f#-]{1,60}$")])
_SOURCE_CURSOR: TypeAdapter[str] = TypeAdapter(Uuid)


def private_source_ids(runtime: Runtime, account: str, peer: str, after: str = "") -> Iterator[str]:
    """`peer` is the hash of its label."""
    return _ids(runtime, account, [of_peer(peer)], after)


def all_source_ids(runtime: Runtime, account: str, after: str = "") -> Iterator[str]:
    return _ids(runtime, account, ["", PRIVATE], after)


def list_sources(runtime: Runtime, caller: Caller, asked: SourceListing) -> SourceList:
    caller.require("ingest")
    account = (caller.reaching(asked.peerId) if asked.peerId else caller.confined()).account
    shelves = [of_peer(digest(asked.peerId))] if asked.peerId else [""] if asked.shared else _shelves(caller)
    ids = _ids(runtime, account, shelves, from_cursor(asked.cursor, _SOURCE_CURSOR) if asked.cursor else "")
    kept: list[SourceItem] = []
    while len(kept) <= asked.limit and (batch := list(islice(ids, asked.limit + 1))):
        kept += (each for each in find_sources(runtime, account, batch).values() if not each.erasure)
    shown = kept[: asked.limit]
    rows = runtime.table.batch_get([job_key(account, each.id) for each in shown]) if shown else {}
    jobs = {job.id: job for job in map(JobItem.of, rows.values())}
    next_cursor = to_cursor(shown[-1].id) if len(kept) > asked.limit else None
    return SourceList(
        sources=[_listed(each, jobs.get(each.id)) for each in shown],
        pagination=Pagination(limit=asked.limit, next_cursor=next_cursor),
    )


def list_jobs(runtime: Runtime, caller: Caller, limit: int, cursor: str | None) -> JobList:
    """Latest first."""
    caller.require("ingest")
    account, start = caller.confined().account, from_cursor(cursor, _JOB_CURSOR) if cursor else LISTED_JOB + LAST
    shelves = (_keys(runtime, account, shelf, LISTED_JOB, start, reverse=True) for shelf in _shelves(caller))
    listed = list(islice(heapq.merge(*shelves, reverse=True), limit + 1))
    keys = [job_key(account, sk.rpartition("#")[2]) for sk in listed[:limit]]
    found = runtime.table.batch_get(keys)
    jobs = [present_job(runtime, JobItem.of(found[key])) for key in keys if key in found]
    next_cursor = to_cursor(listed[limit]) if len(listed) > limit else None
    return JobList(jobs=jobs, pagination=Pagination(limit=limit, next_cursor=next_cursor))


def _shelves(caller: Caller) -> list[str]:
    """The prefixes of the rows that list what the caller reaches."""
    return ["", of_peer(digest(caller.peer_id)) if caller.peer_id else PRIVATE]


def _ids(runtime: Runtime, account: str, shelves: list[str], after: str) -> Iterator[str]:
    keys = heapq.merge(*(_keys(runtime, account, shelf, RECORD + after, RECORD + LAST) for shelf in shelves))
    return (sk.removeprefix(RECORD) for sk in keys if sk != RECORD + after)


def _keys(runtime: Runtime, account: str, shelf: str, low: str, high: str, *, reverse: bool = False) -> Iterator[str]:
    pk = records_partition(account)
    rows = read_range(runtime.table, pk, shelf + low, shelf + high, reverse=reverse, page_size=PAGE_ROWS)
    return (key_of(row).sk.removeprefix(shelf) for row in rows)


def _listed(source: SourceItem, job: JobItem | None) -> ListedSource:
    """An import that is still sending the text has no job yet."""
    state = {"status": job.status, "failure": job.failure, "warnings": job.warnings} if job else {}
    return ListedSource(**source.fields, **state, source=origin_of(source))
