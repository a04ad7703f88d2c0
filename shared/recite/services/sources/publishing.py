"""The last commit of an ingest. It shows the source and hides the one that it replaces, so no query sees both."""

from recite.api.v1.messages import Failure
from recite.services.jobs.states import finish, send_wakeup, unfinished_job
from recite.services.memory.view import Memory, write_sources
from recite.services.runtime import Runtime
from recite.services.sources.reading import warnings_for
from recite.services.sources.records import source_of
from recite.services.sources.removal import erasing
from recite.services.sources.versions import document_of, has_same_content, serving
from recite.store.item import Item
from recite.store.job_items import JobItem
from recite.store.log import Change
from recite.store.source_items import DocumentItem, SourceItem, alias_key, published_key

OUTDATED = "A later version of this document has succeeded, so this one is not served."


def is_needless(runtime: Runtime, source: SourceItem) -> bool:
    """Whether a later version, or one with the same content, is already served."""
    document = document_of(runtime, source)
    return _is_needless(source, document, serving(runtime, source, document))


def publish(runtime: Runtime, started: JobItem, source: SourceItem, passages: int | None) -> bool:
    """Returns whether the job is over. With `passages` None nothing is indexed, which suits only a needless source."""

    def decide(_: Memory, change: Change) -> list[JobItem] | None:
        job = unfinished_job(runtime, started)
        if job is None:
            return []
        fresh = source_of(runtime, job)
        document = document_of(runtime, fresh)
        current = serving(runtime, fresh, document)
        erasures = []
        if document and _is_needless(fresh, document, current):
            erasures.append(_give_way(runtime, change, job, fresh, document, current))
        elif passages is None:
            return None
        elif fresh.quarantine:
            _hold(runtime, change, job, fresh)
        else:
            if document:
                # Without `current`, that is one whose erasure has begun, and which may not be hidden yet.
                change.drop(*([published_key(fresh.library, document.serving)] if document.serving else []))
                document.serving, document.served = fresh.id, fresh.version or 0
            erasures = _serve(runtime, change, job, fresh, current, passages)
        change.guarded += [document.put_if_unchanged()] if document else []
        return erasures

    erasures = write_sources(runtime, source.library, decide)
    for erasure in erasures or ():
        send_wakeup(runtime, erasure)
    return erasures is not None


def _is_needless(source: SourceItem, document: DocumentItem | None, current: SourceItem | None) -> bool:
    is_outdated = document is not None and (source.version or 0) < document.served
    return is_outdated or (current is not None and has_same_content(source, current))


def _serve(
    runtime: Runtime, change: Change, job: JobItem, source: SourceItem, current: SourceItem | None, passages: int
) -> list[JobItem]:
    """Returns the job that erases the source that it replaces."""
    erasures, aliases = [], source.aliases
    source.ready, source.passages, source.aliases = True, passages, []
    source.lineage = (current and current.lineage) or (source.id if source.document_id else None)
    if current:
        current.lineage, aliases = None, [*aliases, current.id]
        erasure, actions = erasing(runtime, current)
        erasures.append(erasure)
        change.guarded += actions
    change.put(source.published(), *_aliases(source, aliases))
    job.result, job.warnings = {"passages": passages}, warnings_for(source)
    change.guarded += [*finish(runtime, job, "succeeded"), source.put_if_unchanged()]
    return erasures


def _hold(runtime: Runtime, change: Change, job: JobItem, source: SourceItem) -> None:
    # Without its place in the steps, a job that is released starts again from the first.
    job.result, job.warnings = {}, warnings_for(source)
    reason = Failure(code="quarantined", message=source.quarantine or "", retryable=False)
    change.put(source.published())
    change.guarded += [*finish(runtime, job, "quarantined", reason), source.put_if_unchanged()]


def _give_way(
    runtime: Runtime,
    change: Change,
    job: JobItem,
    source: SourceItem,
    document: DocumentItem,
    current: SourceItem | None,
) -> JobItem:
    """The job succeeds as the source that is served, and its own is erased. Returns the job that erases it."""
    job.result = {"source_id": current.id, "passages": current.passages} if current else {}
    job.warnings = [OUTDATED]
    if current:
        change.put(*_aliases(current, [*source.aliases, source.id] if source.imported else []))
        if (source.version or 0) >= document.served:
            current.metadata = source.metadata
            job.warnings = warnings_for(current)
            current.version = document.served = document.versions[current.id] = source.version or 0
            change.put(current.published())
        change.guarded.append(current.put_if_unchanged())
    change.drop(published_key(source.library, source.id))
    erasure, actions = erasing(runtime, source)
    change.guarded += [*finish(runtime, job, "succeeded"), *actions]
    return erasure


def _aliases(successor: SourceItem, source_ids: list[str]) -> list[Item]:
    return [Item.at(alias_key(successor.library, successor.lineage or "", each)) for each in source_ids]
