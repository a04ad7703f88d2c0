"""Restores a source. Its pieces wait as blobs until the last one arrives, and then its ingest job indexes the text."""

from recite.api.transfer.basics import BadRecord
from recite.api.transfer.records import Imported
from recite.api.transfer.sources import SourceRecord, SourceTextRecord, piece_lengths
from recite.services.jobs.states import enqueue, find_job, new_job, send_wakeup
from recite.services.sources.records import JOB, TARGET
from recite.services.transfer.import_call import ImportCall
from recite.store.contention import retry_on_conflict
from recite.store.item import Item
from recite.store.source_items import SourceItem, listed_job_key, source_blobs, source_key, text_blob
from recite.store.table import Conflict
from recite.text.credentials import mask_credentials


@retry_on_conflict
def restore_source(call: ImportCall, records: list[SourceRecord]) -> Imported:
    (record,), runtime, account = records, call.runtime, call.caller.account
    call.caller.require("ingest")
    if runtime.table.get(source_key(account, record.id)):
        return call.tally(1, present=1)
    job = find_job(runtime, account, record.id)
    if job and job.kind != JOB:
        raise BadRecord(record, f"The id {record.id} belongs to another event.")
    source = SourceItem.at(source_key(account, record.id), **record.model_dump(exclude={"kind", "characters"}))
    source.label, source.awaited_characters = mask_credentials(record.label)[0], record.characters
    runtime.table.transact([source.put_if_unchanged()])
    return call.tally(1, added=1)


@retry_on_conflict
def restore_text(call: ImportCall, records: list[SourceTextRecord]) -> Imported:
    (record,), runtime, account = records, call.runtime, call.caller.account
    call.caller.require("ingest")
    source = SourceItem.find(runtime.table, source_key(account, record.source_id))
    if source is None or source.erasure:
        raise BadRecord(record, "Its source has no record before it, or is being erased.")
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
    text, masked = mask_credentials(b"".join(filter(None, pieces)).decode())
    runtime.blobs.put(text_blob(account, source.id), text.encode())
    _require_kept(call, source)
    source.characters, source.awaited_characters = len(text), None
    source.masked += masked
    # A job's row outlives the erasure of its source.
    job = find_job(runtime, account, source.id) or new_job(runtime, account, JOB, TARGET)
    job.sk, job.created_at, job.result = source.id, source.created_at, {}
    listed = Item.at(listed_job_key(account, job.created_at, job.id))
    runtime.table.transact([source.put_if_unchanged(), listed.put(), *enqueue(runtime, job)])
    send_wakeup(runtime, job)


def _require_kept(call: ImportCall, source: SourceItem) -> None:
    """Call after writing a blob, which an erasure that began meanwhile may have missed."""
    fresh = SourceItem.find(call.runtime.table, source.address)
    if fresh is None or fresh.erasure:
        call.runtime.blobs.delete_prefix(source_blobs(call.caller.account, source.id))
        raise Conflict


def _pieces(account: str, source_id: str) -> str:
    return source_blobs(account, source_id) + "pieces/"
