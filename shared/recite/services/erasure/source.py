"""Erases a source, or all of a peer's private ones. The peers that a source was attached to hold only its id."""

from itertools import islice

from recite.services.erasure.evidence import forget_passages
from recite.services.erasure.leftovers import remove_leftovers
from recite.services.jobs.removal import erase_some
from recite.services.jobs.states import find_job
from recite.services.jobs.steps import Progress, in_stages, run_steps
from recite.services.memory.view import Memory, write_sources
from recite.services.runtime import Runtime
from recite.services.sources.listing import private_source_ids
from recite.services.sources.records import find_source
from recite.services.sources.versions import document_of
from recite.store.batches import apply_in_batches
from recite.store.blobs import upload_key
from recite.store.clearing import close
from recite.store.contention import retry_on_conflict
from recite.store.inbox_items import idempotency_key
from recite.store.item import Item
from recite.store.job_items import JobItem, stuck_key
from recite.store.journal import discard_uncommitted
from recite.store.keys import digest
from recite.store.log import Change, read_head
from recite.store.source_items import (
    LISTED_JOB,
    PRIVATE,
    SourceItem,
    alias_key,
    of_peer,
    published_key,
    records_partition,
    replay_key,
    source_blobs,
    sources,
)
from recite.store.table import Action, Delete, Key, key_of, read_prefix

ROWS_A_STEP = 500
WITH_ITS_PEER = "peer"
"""Stands for the erasing job on a source that goes with its peer."""


def erase_source(runtime: Runtime, job: JobItem) -> None:
    account, source_id = job.account, job.result["source_id"]
    library, found = sources(account, job.peer), find_source(runtime, account, source_id)

    def unindex(memory: Memory, change: Change) -> bool:
        source = find_source(runtime, account, source_id)
        # Its peer's erasure may have taken it first, and then nothing must open the namespace again.
        if source is None:
            return False
        change.guarded.append(source.check_unchanged())
        change.drop(published_key(library, source_id))
        # Only the version that is served has a lineage, and without it the earlier ids stand for nothing.
        rows = read_prefix(runtime.table, alias_key(library, source.lineage, "")) if source.lineage else ()
        change.drop(*(aliases := [key_of(row) for row in islice(rows, ROWS_A_STEP)]))
        return forget_passages(digest(source_id), memory, change) or bool(aliases)

    # An unchanged document leaves no passages, so the snapshot of all the others can stay.
    searched = [library] if found is None or found.indexed else []

    def remove_copies(_: Progress) -> bool:
        discard_uncommitted(runtime.table, library)
        return remove_leftovers(runtime, *searched)

    stages = in_stages(
        lambda _: bool(searched) and write_sources(runtime, library, unindex),
        lambda _: _remove_record(runtime, account, source_id),
        remove_copies,
    )
    run_steps(runtime, job, stages)


def erase_private_sources(runtime: Runtime, account: str, peer: str) -> bool:
    """One step, which returns whether more are needed. The peer's memory must be closed, so that none is added."""
    library = sources(account, peer)
    if source_id := next(private_source_ids(runtime, account, peer), None):
        _stop_ingest(runtime, account, source_id)
        _remove_record(runtime, account, source_id)
        return True
    if read_head(runtime.table, library).guard:
        close(runtime.table, library)
        erase_some(runtime, library)
        return True
    runtime.blobs.delete_prefix(upload_key(account, f"{peer}-"))
    listed = read_prefix(runtime.table, Key(records_partition(account), of_peer(peer) + LISTED_JOB))
    jobs = [key_of(row) for row in islice(listed, ROWS_A_STEP)]
    twins = [Key(key.pk, PRIVATE + key.sk.removeprefix(of_peer(peer))) for key in jobs]
    apply_in_batches(runtime.table, map(Delete, [*twins, *jobs]))
    return bool(jobs)


@retry_on_conflict
def _stop_ingest(runtime: Runtime, account: str, source_id: str) -> None:
    if (source := find_source(runtime, account, source_id)) and not source.erasure:
        source.erasure = WITH_ITS_PEER
        runtime.table.transact([source.put_if_unchanged()])


@retry_on_conflict
def _remove_record(runtime: Runtime, account: str, source_id: str) -> bool:
    if source := find_source(runtime, account, source_id):
        runtime.blobs.delete_prefix(source_blobs(account, source_id))
        runtime.blobs.delete_prefix(upload_key(account, source.upload_id or source_id))
        keys = [source.address, *source.listings(), *_open_pointers(runtime, source)]
        runtime.table.transact([*map(Delete, keys), *_leave_document(runtime, source)])
    return False


def _open_pointers(runtime: Runtime, source: SourceItem) -> list[Key]:
    """A failed version that was replaced, or went with its peer, no longer waits for anyone to retry it."""
    job = find_job(runtime, source.account, source.id) if source.document_id or source.peer else None
    return [stuck_key(job.account, job.id), *job.peer_keys] if job and not job.unfinished else []


def _leave_document(runtime: Runtime, source: SourceItem) -> list[Action]:
    """Idempotency keys last as long as their document, so that a late retry cannot bring a replaced version back."""
    account, document = source.account, document_of(runtime, source)
    own = [source.idempotency] if source.idempotency else []
    if document is None:
        return [Delete(idempotency_key(account, each)) for each in own]
    document.versions.pop(source.id, None)
    if document.versions:
        return [document.put_if_unchanged(), *(Item.at(replay_key(document.address, each)).put() for each in own)]
    for replay in map(key_of, read_prefix(runtime.table, replay_key(document.address, ""))):
        runtime.table.transact([Delete(replay), Delete(idempotency_key(account, replay.sk.rpartition("#")[2]))])
    return [document.delete_if_unchanged(), *(Delete(idempotency_key(account, each)) for each in own)]
