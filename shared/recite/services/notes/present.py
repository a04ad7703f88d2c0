"""Reads the notes that a view chose, and shows each with what the view knows of it."""

from collections.abc import Iterator, Sequence

import numpy as np

from recite.api.mem.notes import Link, Note, claim_key
from recite.services.notes.collection import Notes
from recite.services.notes.view import NotesView
from recite.store.log import seq_of
from recite.store.note_items import NoteItem, note_key
from recite.store.table import Conflict

NOTES_A_READ = 100


def load_items(chosen: Sequence[tuple[Notes, int]]) -> Iterator[NoteItem]:
    """Read lazily, so a reply that fills up early does not read the rest."""
    for start in range(0, len(chosen), NOTES_A_READ):
        batch = [(notes, note_key(notes.namespace, note_id)) for notes, note_id in chosen[start : start + NOTES_A_READ]]
        rows = batch[0][0].table.batch_get([key for _, key in batch])
        for notes, key in batch:
            if key not in rows or seq_of(rows[key]) > notes.head.seq:
                raise Conflict
            yield NoteItem.of(rows[key])


def load_item(notes: Notes, note_id: int) -> NoteItem:
    return next(load_items([(notes, note_id)]))


def load_notes(chosen: Sequence[tuple[Notes, int]], now: int) -> Iterator[Note]:
    importance: dict[int, float] = {}
    for notes in {notes for notes, _ in chosen}:
        importance |= _importance(notes.view, [note_id for collection, note_id in chosen if collection is notes], now)
    for (notes, note_id), item in zip(chosen, load_items(chosen), strict=True):
        yield _note(notes.view, item, importance[note_id])


def present(view: NotesView, item: NoteItem, now: int) -> Note:
    return _note(view, item, _importance(view, [item.id], now)[item.id])


def _importance(view: NotesView, note_ids: list[int], now: int) -> dict[int, float]:
    importance, _ = view.importance_and_recency(np.array([view.slots[each] for each in note_ids]), now)
    return dict(zip(note_ids, importance.tolist(), strict=True))


def _note(view: NotesView, item: NoteItem, importance: float) -> Note:
    usage = view.usage.of(item.id)
    return Note(
        id=item.id,
        entity_name=item.author,
        content=item.content,
        importance=importance,
        base_importance=item.importance,
        note_type=item.note_type,
        created_at=item.created_at,
        last_accessed=usage.last_recalled or item.earlier_access,
        recall_count=item.earlier_recalls + usage.recalls,
        pool_id=item.pool_id,
        supersedes_id=next(reversed(view.graph.predecessors(item.id)), None),
        tier="skill" if item.note_type == "skill" else "fact",
        verification_status="superseded" if view.graph.successors(item.id) else "unverified",
        claim_key=claim_key(item.content),
        metadata=item.metadata,
        version=item.version,
    )


def links_of(view: NotesView, note_id: int) -> list[Link]:
    return [Link(**edge._asdict()) for edge in view.graph.edges(note_id)]
