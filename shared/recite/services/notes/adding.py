"""Adds notes, one or many, to an agent's own collection or to a pool."""

import json
from dataclasses import dataclass, field

from recite.api.mem.notes import NewLink, NewNote, StoredNote, StoredNotes
from recite.api.mem.pools import StoredPoolNote
from recite.domain.access import Caller
from recite.domain.clock import DAY, next_written
from recite.domain.errors import IdempotencyConflict, Invalid
from recite.services.notes.collection import Collection, Notes, pool_collection
from recite.services.notes.links import stage_link
from recite.services.notes.present import load_item, present
from recite.services.notes.usage import read_recalls
from recite.services.runtime import Runtime
from recite.store.inbox_items import IdempotencyItem
from recite.store.keys import digest
from recite.store.log import Change
from recite.store.note_items import NoteItem, PoolPointer, authored_key, locator_key, note_key, replay_key


@dataclass
class _Added:
    ids: list[int] = field(default_factory=list)
    created: dict[int, NoteItem] = field(default_factory=dict)
    skipped_links: list[NewLink] = field(default_factory=list)


def add_note(runtime: Runtime, caller: Caller, new: NewNote) -> StoredNote:
    caller.require("memory.write")
    collection, vectors = Collection(runtime, caller), _prepare(runtime, [new])

    def decide(notes: Notes, change: Change) -> tuple[_Added, NoteItem]:
        added = _stage(collection, notes, change, [new], vectors)
        if added.created:
            return added, added.created[added.ids[0]]
        read_recalls(notes)
        return added, load_item(notes, added.ids[0])

    def reply(notes: Notes, outcome: tuple[_Added, NoteItem]) -> StoredNote:
        added, item = outcome
        note = present(notes.view, item, runtime.clock())
        return StoredNote(id=item.id, note=note, duplicate=not added.created, skipped_links=added.skipped_links)

    return collection.write_then(decide, reply)


def add_notes(runtime: Runtime, caller: Caller, batch: list[NewNote]) -> StoredNotes:
    caller.require("memory.write")
    collection, vectors = Collection(runtime, caller), _prepare(runtime, batch)
    added = collection.write(lambda notes, change: _stage(collection, notes, change, batch, vectors))
    return StoredNotes(ids=added.ids, count=len(added.ids), skipped_links=added.skipped_links)


def add_pool_note(
    runtime: Runtime,
    caller: Caller,
    pool: str,
    new: NewNote,
    if_match: str | None = None,
    idempotency_key: str | None = None,
) -> StoredPoolNote:
    """Pool notes are never merged, so only a key tells a retry from a repeat. Each author has keys of its own."""
    caller.require("memory.write")
    collection, vectors = pool_collection(runtime, caller, pool, if_match), _prepare(runtime, [new])
    key_hash = idempotency_key and digest(json.dumps([caller.agent, idempotency_key]))
    replay = replay_key(collection.namespace, key_hash) if key_hash else None
    request = digest(json.dumps(new.model_dump(mode="json"), sort_keys=True))

    def decide(notes: Notes, change: Change) -> StoredPoolNote:
        if replay and (earlier := IdempotencyItem.find(runtime.table, replay)):
            if earlier.request != request:
                raise IdempotencyConflict("This Idempotency-Key was used for a different note. Nothing was changed.")
            return StoredPoolNote.model_validate(earlier.reply)
        added = _stage(collection, notes, change, [new], vectors)
        (item,) = added.created.values()
        stored = StoredPoolNote(id=item.id, pool=pool, skipped_links=added.skipped_links)
        if replay:
            item.idempotency = key_hash
            change.put(item, IdempotencyItem.at(replay, request=request, reply=stored.model_dump()))
        return stored

    return collection.write(decide)


def stage_note(collection: Collection, change: Change, item: NoteItem) -> None:
    """Put a new note into `change`, with the rows by which a pool note is found."""
    change.put(item)
    change.counts["notes"] += 1
    if collection.pool:
        account = collection.caller.account
        for key in (locator_key(account, item.id), authored_key(account, item.author, collection.pool.id)):
            change.put(PoolPointer.at(key, pool_name=collection.pool.name, pool_id=collection.pool.id))


def _prepare(runtime: Runtime, batch: list[NewNote]) -> list[bytes | None]:
    """The slow part, done once and before the namespace is locked."""
    if any((new.created_at or 0) > runtime.clock() + DAY for new in batch):
        raise Invalid("created_at lies in the future. It is in milliseconds since 1970.")
    return [runtime.embed(new.content) for new in batch]


def _stage(
    collection: Collection, notes: Notes, change: Change, batch: list[NewNote], vectors: list[bytes | None]
) -> _Added:
    runtime, view, added = collection.runtime, notes.view, _Added()
    now, written = runtime.clock(), view.last_written
    in_batch: dict[tuple[str, str], int] = {}
    for new, embedded in zip(batch, vectors, strict=True):
        same = (new.type, new.content)
        note_id = None if collection.pool else in_batch.get(same) or view.duplicate_of(*same)
        if note_id is None:
            note_id = in_batch[same] = runtime.note_ids.next()
            written = next_written(now, written)
            added.created[note_id] = NoteItem.at(
                note_key(collection.namespace, note_id),
                id=note_id,
                author=collection.caller.agent,
                content=new.content,
                importance=new.importance,
                note_type=new.type,
                metadata=new.metadata,
                created_at=now if new.created_at is None else new.created_at,
                written=written,
                pool_id=collection.pool.id if collection.pool else None,
                model=runtime.model,
                vectors=embedded,
            )
            stage_note(collection, change, added.created[note_id])
        added.ids.append(note_id)
        for link in new.links:
            if link.target in view.slots and link.target != note_id:
                stage_link(runtime, notes, change, note_id, link)
            else:
                added.skipped_links.append(link)
    return added
