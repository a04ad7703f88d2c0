"""The sources that share a documentId. They are ordered as they were accepted, however their jobs interleave."""

from recite.domain.errors import TooLarge
from recite.services.jobs.states import find_job, send_wakeup
from recite.services.memory.catalogue import tags_of
from recite.services.runtime import Runtime
from recite.services.sources.records import find_source
from recite.services.sources.removal import erasing
from recite.store.contention import retry_on_conflict
from recite.store.job_items import JobItem
from recite.store.source_items import DocumentItem, SourceItem, document_key
from recite.store.table import Action

MAX_VERSIONS = 1000


def document_of(runtime: Runtime, source: SourceItem) -> DocumentItem | None:
    """A new one if the documentId is new, and None if the source has none."""
    if source.document_id is None:
        return None
    key = document_key(source.account, source.peer, source.document_id)
    return DocumentItem.find(runtime.table, key) or DocumentItem.at(key)


def serving(runtime: Runtime, source: SourceItem, document: DocumentItem | None) -> SourceItem | None:
    """The version that queries see."""
    found = find_source(runtime, source.account, document.serving) if document and document.serving else None
    return found if found and found.readable else None


def add_version(source: SourceItem, document: DocumentItem | None) -> list[Action]:
    """A source that is imported keeps the place that it had. Any other comes last."""
    if document is None:
        return []
    if len(document.versions) >= MAX_VERSIONS:
        raise TooLarge(
            f"This documentId has {MAX_VERSIONS:,} versions waiting. Send it again when their jobs are over."
        )
    source.version = source.version or max(source.created_at, document.served, *document.versions.values()) + 1
    document.versions[source.id] = source.version
    return [document.put_if_unchanged()]


def has_same_content(sent: SourceItem, earlier: SourceItem) -> bool:
    """Whether the earlier one's passages are what `sent` would give. Sent without a date, it takes the earlier's."""
    return (
        sent.content_hash is not None
        and all(getattr(sent, name) == getattr(earlier, name) for name in ("content_hash", "label", "content_type"))
        and sent.dated_at in (sent.created_at, earlier.dated_at)
    )


def job_already_sent(runtime: Runtime, sent: SourceItem, document: DocumentItem | None) -> JobItem | None:
    """The job of the latest version, if `sent` only repeats it. One that failed is worth another try."""
    if document is None or not document.versions:
        return None
    latest = find_source(runtime, sent.account, max(document.versions, key=document.versions.get))
    if latest is None or latest.erasure or (latest.version or 0) < document.served:
        return None
    is_repeat = has_same_content(sent, latest) and tags_of(sent.metadata) == tags_of(latest.metadata)
    job = find_job(runtime, sent.account, latest.id) if is_repeat else None
    return job if job and job.status != "failed" else None


@retry_on_conflict
def discard_unserved(runtime: Runtime, source: SourceItem) -> None:
    """Erase the earlier versions that failed or were quarantined, so that they cannot pile up."""
    document = document_of(runtime, source)
    for source_id, version in document.versions.items() if document else ():
        earlier = find_source(runtime, source.account, source_id) if version < (source.version or 0) else None
        if earlier and not earlier.ready and not earlier.erasure:
            ended = find_job(runtime, source.account, source_id)
            if ended and not ended.unfinished:
                job, actions = erasing(runtime, earlier)
                runtime.table.transact([*actions, ended.check_unchanged()])
                send_wakeup(runtime, job)
