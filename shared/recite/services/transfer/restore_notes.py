"""Restores pools, notes and links. Each leaves a receipt in its collection, so a rerun revives nothing deleted."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from recite.api.transfer.basics import BadRecord
from recite.api.transfer.mem import LinkRecord, NoteRecord, PoolRecord
from recite.api.transfer.records import Imported
from recite.domain.clock import DAY
from recite.domain.errors import Taken
from recite.services.notes.adding import stage_note
from recite.services.notes.collection import Collection, Notes
from recite.services.notes.pools import add_pool, find_pool
from recite.services.transfer.import_call import ImportCall
from recite.store.ids import Ids
from recite.store.log import Change
from recite.store.note_items import LinkItem, NoteItem, ReceiptItem, link_key, note_key, receipt_key

_NATIVE = re.compile(r"(\d+)-(\d+)")


def restore_pool(call: ImportCall, records: list[PoolRecord]) -> Imported:
    (record,), caller, tally = records, call.caller, call.tally(1)
    members = None if record.members is None else sorted({caller.agent, *map(call.agent, record.members)})
    try:
        add_pool(call.runtime, caller, record.name, members, record.created_at)
    except Taken:
        pool = find_pool(call.runtime, caller, record.name)
        if pool is None:
            tally.skip(_closed(record.name))
            return tally
        tally.present += 1
        if pool.members != members:
            tally.notice(f"The pool {record.name} exists with other members, and keeps them.")
        return tally
    tally.added += 1
    if call.agent(record.created_by) != caller.agent:
        tally.notice(f"The pool {record.name} was {record.created_by}'s. Here its creator is {caller.agent}.")
    return tally


def restore_notes(call: ImportCall, records: list[NoteRecord]) -> Imported:
    runtime, agent = call.runtime, call.caller.agent
    embed, latest = cache(runtime.embed), runtime.clock() + DAY
    for record in records:
        if max(record.created_at, record.last_accessed or 0, record.written // 1000) > latest:
            raise BadRecord(record, "It has a time that lies in the future.")

    def decide(collection: Collection, notes: Notes, change: Change, tally: Imported) -> None:
        known = _numbers(notes, (record.id for record in records))
        new: dict[str, NoteRecord] = {}
        for record in records:
            if record.id in new or known.get(record.id) in notes.view.slots:
                tally.present += 1
            elif record.id in known:
                tally.skip("notes that were imported before and have been deleted since")
            elif collection.pool and agent not in (collection.pool.created_by, call.agent(record.author or agent)):
                tally.skip(f"other authors' notes in {record.pool}: only they or its creator can import them")
            else:
                new[record.id] = record
        # A fresh block lies above every id issued so far, whichever instance took the batch before. Ties rank by id.
        for record, number in zip(new.values(), Ids(runtime.table, "notes").take(len(new)), strict=True):
            item = NoteItem.at(
                note_key(collection.namespace, number),
                **record.model_dump(include=set(NoteItem.get_attributes()) - {"id", "author"}),
                id=number,
                author=call.agent(record.author or agent),
                pool_id=collection.pool.id if collection.pool else None,
                model=runtime.model,
                vectors=embed(record.content),
                imported_as=record.id,
                earlier_recalls=record.recall_count,
                earlier_credits=record.credited_recalls,
                earlier_access=record.last_accessed,
            )
            stage_note(collection, change, item)
            change.put(ReceiptItem.at(receipt_key(collection.namespace, record.id), id=number))
        tally.added += len(new)

    return _write(call, records[0].pool, len(records), decide)


def restore_links(call: ImportCall, records: list[LinkRecord]) -> Imported:
    def decide(collection: Collection, notes: Notes, change: Change, tally: Imported) -> None:
        view, namespace = notes.view, collection.namespace
        known = _numbers(notes, (end for record in records for end in (record.source, record.target)))
        receipts = [receipt_key(namespace, f"{each.source}#{each.target}#{each.relationship}") for each in records]
        earlier = notes.table.batch_get(list(set(receipts)))
        new: list[tuple[LinkItem, ReceiptItem]] = []
        for record, receipt in zip(records, receipts, strict=True):
            source, target = known.get(record.source, 0), known.get(record.target, 0)
            key = link_key(namespace, source, target, record.relationship)
            if source == target or source not in view.slots or target not in view.slots:
                tally.skip("links to notes that are not here")
            elif view.graph.find(source, target, record.relationship) or any(key == old.address for old, _ in new):
                tally.present += 1
            elif receipt in earlier:
                tally.skip("links that were imported before and have been deleted since")
            else:
                fields = record.model_dump(include={"relationship", "created_at"})
                new.append((LinkItem.at(key, source_id=source, target_id=target, **fields), ReceiptItem.at(receipt)))
        for (link, kept), number in zip(new, Ids(notes.table, "links").take(len(new)), strict=True):
            link.id = kept.id = number
            change.put(link, kept)
        change.counts["links"] += len(new)
        tally.added += len(new)

    return _write(call, records[0].pool, len(records), decide)


def _write(
    call: ImportCall, name: str | None, count: int, decide: Callable[[Collection, Notes, Change, Imported], None]
) -> Imported:
    collection = Collection(call.runtime, call.caller, find_pool(call.runtime, call.caller, name or ""))
    if name and collection.pool is None:
        refused = call.tally(count)
        refused.skip(_closed(name), count)
        return refused

    def attempt(notes: Notes, change: Change) -> Imported:
        tally = call.tally(count)
        decide(collection, notes, change, tally)
        return tally

    return collection.write(attempt)


def _closed(pool: str) -> str:
    return f"the pool {pool}, which this key does not belong to"


def _numbers(notes: Notes, names: Iterable[str]) -> dict[str, int]:
    """The ids of those notes that were imported to this collection, or that were first written in it."""
    keys = {receipt_key(notes.namespace, name): name for name in names}
    numbers = {keys[key]: ReceiptItem.of(row).id for key, row in notes.table.batch_get(list(keys)).items()}
    for native in filter(None, map(_NATIVE.fullmatch, keys.values())):
        slot = notes.view.slots.get(int(native[1]))
        if slot is not None and int(notes.view.facts["written"][slot]) == int(native[2]):
            numbers[native[0]] = int(native[1])
    return numbers
