"""Restores a source. Its pieces wait as blobs until the last one arrives, and then its ingest job indexes the text."""

from recite.api.transfer.basics import BadRecord
from recite.api.transfer.records import Imported
from recite.api.transfer.sources import SourceRecord, SourceTextRecord, piece_lengths
from recite.services.jobs.states import enqueue, find_job, send_wakeup
from recite.services.sources.pages import mask_pages
from recite.services.sources.peers import changing, may_see, require_open
from recite.services.sources.records import JOB, find_source, listed, new_source_job
from recite.services.sources.versions import add_version, document_of
from recite.services.transfer.import_call import ImportCall
from recite.store.contention import retry_on_conflict
from recite.store.item import Item
from recite.store.source_items import SourceItem, new_source, source_blobs, text_blob
from recite.store.table import Conflict
from recite.text.credentials import mask_credentials
from recite.text.metadata import mask_metadata


@retry_on_conflict
def restore_source(call: ImportCall, records: list[SourceRecord]) -> Imported:
    (record,), runtime, account = records, call.runtime, call.caller.account
    call.caller.require("ingest")
    changing(call.caller, record.peer_id)
    if find_source(runtime, account, record.id):
        return call.tally(1, present=1)
    fields = record.model_dump(exclude={"kind", "id", "peer_id", "characters"})
    source = new_source(account, record.id, record.peer_id, **fields, imported=True)
    job = find_job(runtime, account, record.id)
    if job and (job.kind, job.peer) != (JOB, source.peer):
        raise BadRecord(record, f"The id {record.id} belongs to another event.")
    if record.aliases and not record.document_id:
        raise BadRecord(record, "Only a source with a document_id has aliases.")
    if record.peer_id:
        require_open(runtime, account, record.peer_id)
    source.metadata = mask_metadata(source.metadata)
    source.label, source.awaited_characters = mask_credentials(record.label)[0], record.characters
    rows = [*add_version(source, document_of(runtime, source)), *(Item.at(key).put() for key in source.listings())]
    runtime.table.transact([source.put_if_unchanged(), *rows])
    return call.tally(1, added=1)


@retry_on_conflict
def restore_text(call: ImportCall, records: list[SourceTextRecord]) -> Imported:
    (record,), runtime, account = records, call.runtime, call.caller.account
    call.caller.require("ingest")
    source = find_source(runtime, account, record.source_id)
    if source is None or source.erasure or not may_see(call.caller, source):
        raise BadRecord(record, "Its source has no record before it, or is being erased.")
    changing(call.caller, source.peer_id)
    tally = call.tally(1, added=1) if source.awaited_characters else call.tally(1, present=1)
    if source.awaited_characters:
        lengths = piece_lengths(source.awaited_characters)
        if lengths.get(record.start) != len(record.text):
            raise BadRecord(record, "It is not one of the pieces that make up its source's characters.")
        runtime.blobs.put(_pieces(account, source.id) + str(record.start), record.text.encode())
        if record.start != max(lengths):
            _require_kept(call, source)
            return tally
        _assemble(call, source, record, list(lengths))
    runtime.blobs.delete_prefix(_pieces(account, source.id))
    tally.jobs += [] if source.ready else [source.id]
    return tally


def _assemble(call: ImportCall, source: SourceItem, last: SourceTextRecord, starts: list[int]) -> None:
    runtime, account = call.runtime, call.caller.account
    pieces = [runtime.blobs.get(_pieces(account, source.id) + str(start)) for start in starts]
    if None in pieces:
        raise BadRecord(last, "An earlier piece of its source is missing.")
    text, masked = (mask_pages if source.paged else mask_credentials)(b"".join(filter(None, pieces)).decode())
    runtime.blobs.put(text_blob(account, source.id), text.encode())
    _require_kept(call, source)
    source.characters, source.awaited_characters = len(text), None
    source.masked += masked
    # A job's row outlives the erasure of its source.
    job = find_job(runtime, account, source.id) or new_source_job(runtime, source, JOB)
    job.sk, job.created_at, job.result = source.id, source.created_at, {}
    runtime.table.transact([source.put_if_unchanged(), *listed(job), *enqueue(runtime, job)])
    send_wakeup(runtime, job)


def _require_kept(call: ImportCall, source: SourceItem) -> None:
    """Call after writing a blob, which an erasure that began meanwhile may have missed."""
    fresh = SourceItem.find(call.runtime.table, source.address)
    if fresh is None or fresh.erasure:
        call.runtime.blobs.delete_prefix(source_blobs(call.caller.account, source.id))
        raise Conflict


def _pieces(account: str, source_id: str) -> str:
    return source_blobs(account, source_id) + "pieces/"
