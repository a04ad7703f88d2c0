"""The job that reads a source and indexes it, a stretch at a time. Its last commit makes the source searchable."""

from functools import cache

from recite.api.v1.messages import Failure
from recite.providers.documents.errors import Unreadable
from recite.services.jobs.states import JobFailed, finish, unfinished_job
from recite.services.jobs.steps import Progress, in_stages, run_steps
from recite.services.memory.statements import passages_of
from recite.services.memory.view import Memory, write_sources
from recite.services.runtime import Runtime
from recite.services.sources.reading import read_source, stretch_end, warnings_for
from recite.services.sources.records import find_source
from recite.store.blobs import upload_key
from recite.store.item import Item
from recite.store.job_items import JobItem
from recite.store.log import Change
from recite.store.source_items import SourceItem, original_blob, published_key, source_blobs, sources, text_blob
from recite.store.table import Conflict

ERASED = "The source was erased before it was ingested."


def ingest(runtime: Runtime, job: JobItem) -> None:
    @cache
    def text() -> str:
        data = runtime.blobs.get(text_blob(job.account, job.id))
        if data is None:
            raise JobFailed("erased", ERASED)
        return data.decode()

    stages = in_stages(
        lambda _: _read(runtime, job),
        lambda progress: _index(runtime, job, text(), progress),
        lambda progress: _publish(runtime, job, progress),
    )
    run_steps(runtime, job, stages)


def _read(runtime: Runtime, job: JobItem) -> bool:
    account, source = job.account, _require_source(runtime, job)
    if source.characters is None:
        try:
            document = read_source(runtime, account, source)
        except Unreadable as error:
            _drop_upload(runtime, account, source)
            raise JobFailed(error.code, error.message, retryable=error.retryable) from None
        runtime.blobs.put(text_blob(account, source.id), document.text.encode())
        if document.original:
            runtime.blobs.put(original_blob(account, source.id), document.original)
        try:
            runtime.table.transact([source.put_if_unchanged()])
        except Conflict:
            # Either another delivery has read it, or an erasure has begun, which may have missed these blobs.
            fresh = find_source(runtime, account, source.id)
            if fresh is None or fresh.erasure:
                runtime.blobs.delete_prefix(source_blobs(account, source.id))
            return True
    _drop_upload(runtime, account, source)
    return False


def _index(runtime: Runtime, job: JobItem, text: str, progress: Progress) -> bool:
    source, start = _require_source(runtime, job), progress.get("indexed", 0)
    end = stretch_end(text, start)
    where = {"event_id": job.id, "session_id": job.id, "source_label": source.label, "role": "user"}
    when = {"said_at": source.dated_at, "written": source.created_at * 1000, "held": source.quarantine is not None}
    passages = list(passages_of(runtime, sources(job.account), job.id, text[start:end], start, **where, **when))

    def decide(_: Memory, change: Change) -> None:
        change.put(*passages)
        # A released source was published with its passages held.
        change.drop(published_key(job.account, job.id))
        change.guarded.append(_require_source(runtime, job).check_unchanged())

    write_sources(runtime, job.account, decide)
    progress |= {"indexed": end, "passages": progress.get("passages", 0) + len(passages)}
    return end < len(text)


def _publish(runtime: Runtime, started: JobItem, progress: Progress) -> bool:
    def decide(_: Memory, change: Change) -> None:
        if job := unfinished_job(runtime, started):
            source = _require_source(runtime, job)
            source.ready, job.warnings = source.quarantine is None, warnings_for(source)
            # Without its place in the steps, a job that is released starts again from the first.
            job.result = {"passages": progress["passages"]} if source.ready else {}
            reason = (
                None if source.ready else Failure(code="quarantined", message=source.quarantine or "", retryable=False)
            )
            change.put(Item.at(published_key(job.account, job.id)))
            change.guarded += finish(runtime, job, "quarantined" if reason else "succeeded", reason)
            change.guarded.append(source.put_if_unchanged())

    write_sources(runtime, started.account, decide)
    return False


def _require_source(runtime: Runtime, job: JobItem) -> SourceItem:
    source = find_source(runtime, job.account, job.id)
    if source is None or source.erasure:
        raise JobFailed("erased", ERASED)
    return source


def _drop_upload(runtime: Runtime, account: str, source: SourceItem) -> None:
    if source.upload_id:
        runtime.blobs.delete_prefix(upload_key(account, source.upload_id))
