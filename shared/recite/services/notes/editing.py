"""Changes and deletes notes."""

from recite.api.mem.notes import DeletedNote, EditedNote, NoteEdit
from recite.domain.access import Caller
from recite.domain.errors import Forbidden
from recite.domain.versions import require_version
from recite.services.notes.collection import Collection, Notes, collection_of, require_note
from recite.services.notes.present import load_item, present
from recite.services.notes.usage import read_recalls
from recite.services.runtime import Runtime
from recite.store.log import Change
from recite.store.note_items import NoteItem, link_key, locator_key, note_key, replay_key


def edit_note(runtime: Runtime, caller: Caller, note_id: int, edit: NoteEdit, if_match: int | None) -> EditedNote:
    caller.require("memory.write")
    collection = collection_of(runtime, caller, note_id)
    vectors = runtime.embed(edit.content) if edit.content else None

    def decide(notes: Notes, change: Change) -> NoteItem:
        item = _changeable(collection, notes, note_id, if_match)
        if edit.content is not None:
            item.content, item.model, item.vectors = edit.content, runtime.model, vectors
        item.importance = edit.importance or item.importance
        item.note_type = edit.type or item.note_type
        item.metadata = item.metadata if edit.metadata is None else edit.metadata
        item.version += 1
        change.put(item)
        read_recalls(notes)
        return item

    note = collection.write_then(decide, lambda notes, item: present(notes.view, item, runtime.clock()))
    return EditedNote(id=note_id, note=note)


def delete_note(runtime: Runtime, caller: Caller, note_id: int, if_match: int | None = None) -> DeletedNote:
    caller.require("memory.write")
    collection = collection_of(runtime, caller, note_id)
    collection.write(
        lambda notes, change: stage_removal(notes, change, _changeable(collection, notes, note_id, if_match))
    )
    return DeletedNote(id=note_id)


def stage_removal(notes: Notes, change: Change, item: NoteItem) -> None:
    namespace = notes.namespace
    links = {link_key(namespace, e.source_id, e.target_id, e.relationship) for e in notes.view.graph.edges(item.id)}
    change.counts.subtract({"notes": 1, "links": len(links - change.writes.keys())})
    change.drop(note_key(namespace, item.id), *links)
    if item.pool_id:
        change.drop(locator_key(namespace.account, item.id))
    if item.idempotency:
        change.drop(replay_key(namespace, item.idempotency))


def _changeable(collection: Collection, notes: Notes, note_id: int, if_match: int | None) -> NoteItem:
    require_note(notes, note_id)
    item = load_item(notes, note_id)
    if collection.pool and collection.caller.agent not in (item.author, collection.pool.created_by):
        raise Forbidden("Only its author or the pool's creator changes or deletes a pool note.")
    require_version(if_match, item.version)
    return item
