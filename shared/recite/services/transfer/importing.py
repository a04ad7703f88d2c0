"""Restores a batch of records, a few at a time. An import only adds, so any of it can be sent again."""

from collections.abc import Callable, Hashable, Iterator
from itertools import groupby
from typing import Any

from recite.api.transfer.basics import BadRecord
from recite.api.transfer.records import ImportBatch, Imported, MemRecord, Record
from recite.domain.access import Caller
from recite.domain.errors import InvalidRecord
from recite.services.accounts.accounts import pause_retention
from recite.services.runtime import Runtime
from recite.services.transfer.import_call import ImportCall
from recite.services.transfer.restore_claims import restore_claims, restore_echoes
from recite.services.transfer.restore_core import restore_core
from recite.services.transfer.restore_notes import restore_links, restore_notes, restore_pool
from recite.services.transfer.restore_seats import restore_seat
from recite.services.transfer.restore_sources import restore_source, restore_text
from recite.services.transfer.restore_writes import restore_event, restore_label, restore_write

# With the rows that go with them, these fit one transaction, and their text is embedded in a few seconds.
RECORDS_A_COMMIT = 40
CHARACTERS_A_COMMIT = 100_000

Restore = Callable[[ImportCall, list[Any]], Imported]
# What restores each kind, and the fields that records must share to be restored together. None means one at a time.
RESTORERS: dict[str, tuple[Restore, tuple[str, ...] | None]] = {
    "source": (restore_source, None),
    "source_text": (restore_text, None),
    "pool": (restore_pool, None),
    "note": (restore_notes, ("pool",)),
    "link": (restore_links, ("pool",)),
    **dict.fromkeys(("core", "core_change"), (restore_core, ("key",))),
    **dict.fromkeys(("peer", "session"), (restore_label, None)),
    **dict.fromkeys(("write", "message"), (restore_write, ("peer_id", "event_id"))),
    **dict.fromkeys(("claim", "evidence", "claim_change"), (restore_claims, ("peer_id",))),
    "echo": (restore_echoes, ("peer_id",)),
    "event": (restore_event, None),
    "seat": (restore_seat, None),
}


def import_batch(runtime: Runtime, caller: Caller, batch: ImportBatch) -> Imported:
    caller.require("memory.write")
    # Closed to a bound key: records say who made a change and when, and a device must not choose that.
    account = caller.account
    if not all(isinstance(record, MemRecord) for record in batch.records):
        pause_retention(runtime, account)
    call = ImportCall(runtime, caller, batch.agent)
    total = call.tally(0)
    for restore, records in _commits(batch.records):
        try:
            outcome = restore(call, records)
        except BadRecord as error:
            place = next(place for place, record in enumerate(batch.records) if record is error.record)
            raise InvalidRecord(place, str(error)) from None
        total.include(outcome)
        if outcome.done < len(records) or call.out_of_time:
            break
    return total


def _commits(records: list[Record]) -> Iterator[tuple[Restore, list[Record]]]:
    for (restore, _), run in groupby(records, key=_company):
        together: list[Record] = []
        size = 0
        for record in run:
            length = len(record.model_dump_json())
            if together and (len(together) == RECORDS_A_COMMIT or size + length > CHARACTERS_A_COMMIT):
                yield restore, together
                together, size = [], 0
            together.append(record)
            size += length
        yield restore, together


def _company(record: Record) -> tuple[Restore, Hashable]:
    restore, shared = RESTORERS[record.kind]
    return restore, id(record) if shared is None else tuple(getattr(record, name) for name in shared)
