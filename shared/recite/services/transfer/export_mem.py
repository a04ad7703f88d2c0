"""Reads notes, pools and core memory as records."""

from collections.abc import Iterator
from itertools import islice

from recite.api.transfer.mem import CoreChangeRecord, CoreRecord, LinkRecord, NoteRecord, PoolRecord
from recite.api.transfer.records import Record
from recite.domain.access import Caller
from recite.domain.decay import Usage
from recite.services.notes.collection import Collection, Notes
from recite.services.notes.pools import all_pools, find_pool
from recite.services.notes.present import NOTES_A_READ, load_items
from recite.services.runtime import Runtime
from recite.services.transfer.paging import Place, Room, Taken, rows_from
from recite.store.core_items import CoreChangeItem, CoreItem, agent_core, core_changes, core_key
from recite.store.keys import ordered
from recite.store.note_items import NoteItem


def read_own_notes(runtime: Runtime, caller: Caller, place: Place, room: Room) -> Taken:
    return _read_shelf(Collection(runtime, caller), place, room)


def pool_names(runtime: Runtime, caller: Caller, after: str) -> Iterator[str]:
    return (pool.name for pool in all_pools(runtime.table, caller.account, after) if pool.admits(caller.agent))


def read_pool(runtime: Runtime, caller: Caller, place: Place, room: Room) -> Taken:
    pool = find_pool(runtime, caller, place.name or "")
    return _read_shelf(Collection(runtime, caller, pool), place, room) if pool else Taken([], 0, None)


def read_core(runtime: Runtime, caller: Caller, place: Place, room: Room) -> Taken:
    namespace = agent_core(caller.account, caller.agent)

    def entries(after: str) -> Iterator[tuple[str, Record]]:
        last_key, _, last_change = after.partition("\n")
        for entry in map(CoreItem.of, rows_from(runtime.table, core_key(namespace, ""), last_key)):
            if entry.key != last_key:
                yield entry.key, CoreRecord.stored(entry.fields, key=entry.key)
            sent = last_change if entry.key == last_key else ""
            for change in map(CoreChangeItem.of, rows_from(runtime.table, core_changes(namespace, entry.key), sent)):
                if sent < ordered(change.written) <= ordered(entry.written):
                    yield f"{entry.key}\n{ordered(change.written)}", CoreChangeRecord.stored(change.fields)

    return room.take([entries], place)


def name_of(note: NoteItem) -> str:
    return note.imported_as or f"{note.id}-{note.written}"


def _read_shelf(collection: Collection, place: Place, room: Room) -> Taken:
    pool = collection.pool.name if collection.pool else None

    def look(notes: Notes) -> Taken:
        view = notes.view
        newest = view.last_written if place.written is None else place.written
        ids = set(view.facts["id"][view.index.alive & (view.facts["written"] <= newest)].tolist())

        def itself(after: str) -> Iterator[tuple[str, Record]]:
            if collection.pool and not after:
                yield "sent", PoolRecord.stored(collection.pool.fields, name=pool)

        def its_notes(after: str) -> Iterator[tuple[str, Record]]:
            for item in load_items([(notes, note_id) for note_id in sorted(ids) if ordered(note_id) > after]):
                yield ordered(item.id), _note(item, view.usage.of(item.id), pool)

        def its_links(after: str) -> Iterator[tuple[str, Record]]:
            edges = iter(sorted(e for e in view.graph if ordered(e.id) > after and {e.source_id, e.target_id} <= ids))
            while batch := list(islice(edges, NOTES_A_READ)):
                ends = {end for edge in batch for end in (edge.source_id, edge.target_id)}
                names = {item.id: name_of(item) for item in load_items([(notes, end) for end in ends])}
                for edge in batch:
                    source, target = names[edge.source_id], names[edge.target_id]
                    yield ordered(edge.id), LinkRecord.stored(edge._asdict(), pool=pool, source=source, target=target)

        return room.take([itself, its_notes, its_links], place.model_copy(update={"written": newest}))

    return collection.read(look)


def _note(item: NoteItem, usage: Usage, pool: str | None) -> NoteRecord:
    return NoteRecord.stored(
        item.fields,
        id=name_of(item),
        pool=pool,
        author=item.author if pool else None,
        last_accessed=usage.last_recalled or item.earlier_access,
        recall_count=item.earlier_recalls + usage.recalls,
        credited_recalls=item.earlier_credits + usage.credits,
    )
