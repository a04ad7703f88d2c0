"""The job that reads a source and indexes it, a stretch at a time. Its last commit makes the source searchable."""

from collections.abc import Callable
from functools import cache

from recite.providers.documents.errors import Unreadable
from recite.services.jobs.states import JobFailed, unfinished_job
from recite.services.jobs.steps import Progress, in_stages, run_steps
from recite.services.memory.statements import passages_of
from recite.services.memory.view import Memory, write_sources
from recite.services.runtime import Runtime
from recite.services.sources.peers import announce
from recite.services.sources.publishing import is_needless, publish
from recite.services.sources.reading import parts_of, read_source, stretch_end
from recite.services.sources.records import ERASED, find_source, source_of
from recite.services.sources.versions import discard_unserved
from recite.store.blobs import upload_key
from recite.store.contention import retry_on_conflict
from recite.store.job_items import JobItem
from recite.store.log import Change
from recite.store.source_items import SourceItem, original_blob, published_key, source_blobs, text_blob
from recite.store.table import Conflict


def ingest(runtime: Runtime, job: JobItem) -> None:
    @cache
    def text() -> str:
        data = runtime.blobs.get(text_blob(job.account, job.id))
        if data is None:
            raise JobFailed("erased", ERASED)
        return data.decode()

    stages = in_stages(
        lambda _: _read(runtime, job),
        lambda progress: _index(runtime, job, text, progress),
        lambda progress: _publish(runtime, job, progress),
    )
    run_steps(runtime, job, stages)


def _read(runtime: Runtime, job: JobItem) -> bool:
    account, source = job.account, source_of(runtime, job)
    discard_unserved(runtime, source)
    if source.characters is None:
        try:
            document = read_source(runtime, account, source)
        except Unreadable as error:
            # Another delivery may have read the upload and removed it since this one found the source unread.
            if source_of(runtime, job).characters is not None:
                return True
            _keep_hash(runtime, job, source.content_hash)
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


def _index(runtime: Runtime, job: JobItem, text: Callable[[], str], progress: Progress) -> bool:
    if unfinished_job(runtime, job) is None:
        return False
    source, start = source_of(runtime, job), progress.get("indexed", 0)
    if is_needless(runtime, source) and publish(runtime, job, source, None):
        return False
    announce(runtime, job.account, source)
    end = stretch_end(text(), start)
    where = {"event_id": job.id, "session_id": job.id, "source_label": source.label, "role": "user"}
    when = {"said_at": source.dated_at, "written": source.created_at * 1000, "held": source.quarantine is not None}
    passages = [
        passage
        for part in parts_of(source, text(), start, end)
        for passage in passages_of(
            runtime, source.library, job.id, part.text, part.start, page=part.page, **where, **when
        )
    ]

    def decide(_: Memory, change: Change) -> None:
        fresh = source_of(runtime, job)
        # Another delivery has finished the job, and its source must not be hidden again.
        if fresh.ready:
            return
        change.put(*passages)
        # A released source was published with its passages held.
        change.drop(published_key(source.library, job.id))
        was_indexed, fresh.indexed = fresh.indexed, True
        change.guarded.append(fresh.check_unchanged() if was_indexed else fresh.put_if_unchanged())

    write_sources(runtime, source.library, decide)
    progress |= {"indexed": end, "passages": progress.get("passages", 0) + len(passages)}
    return end < len(text())


def _publish(runtime: Runtime, job: JobItem, progress: Progress) -> bool:
    if unfinished_job(runtime, job):
        publish(runtime, job, source_of(runtime, job), progress["passages"])
    return False


@retry_on_conflict
def _keep_hash(runtime: Runtime, job: JobItem, content_hash: str | None) -> None:
    """By it, a caller knows that sending the same file again would fail too."""
    source = source_of(runtime, job)
    if content_hash and source.content_hash != content_hash:
        source.content_hash = content_hash
        runtime.table.transact([source.put_if_unchanged()])


def _drop_upload(runtime: Runtime, account: str, source: SourceItem) -> None:
    if source.upload_id:
        runtime.blobs.delete_prefix(upload_key(account, source.upload_id))
