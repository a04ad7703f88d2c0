"""All that is needed to choose and rank a namespace's notes without reading them. It holds none of their text."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recite.domain.decay import effective_importance, recency
from recite.domain.filters import NoteFilter, note_tags
from recite.domain.graph import Edge, Graph
from recite.search.arrays import packed, part, under, unpacked
from recite.search.column import Column
from recite.search.index import Index
from recite.services.notes.totals import Totals
from recite.store.keys import digest
from recite.store.note_items import LINK, NOTE, LinkItem, NoteItem
from recite.store.snapshots import Arrays
from recite.store.table import Row, key_of

# What the view knows of the note in each slot of the index.
FACTS = np.dtype(
    [
        ("id", "i8"),
        ("written", "i8"),
        ("created_at", "i8"),
        ("importance", "f8"),
        ("earlier_credits", "i8"),
        ("seen_at", "i8"),
        ("credits", "i8"),
        ("links", "i4"),
        ("chained", "?"),  # supersedes another note, or is superseded
        ("pooled", "?"),
        ("embedded", "?"),
    ]
)
# Measured sizes of the Python objects behind one note and one link.
NOTE_BYTES, LINK_BYTES = 200, 900


def sameness(note_type: str, content: str) -> str:
    """The tag that duplicates share."""
    return f"same:{note_type}:{digest(content)}"


class NotesView:
    is_cheap_to_save = True

    def __init__(self, model: str | None) -> None:
        self.model = model
        self.index = Index()
        self.graph = Graph()
        self.slots: dict[int, int] = {}
        self.usage = Totals()
        self.recalls_read = 0
        """The view's position in the recall log."""
        self.last_written = 0
        self._facts = Column(FACTS)

    @property
    def facts(self) -> NDArray[Any]:
        return self._facts.values

    @property
    def ids(self) -> NDArray[np.int64]:
        """Of the notes that exist, in the order of their slots."""
        return np.asarray(self.facts["id"][self.index.alive])

    @property
    def nbytes(self) -> int:
        objects = NOTE_BYTES * len(self.index) + LINK_BYTES * len(self.graph)
        return self.index.nbytes + self.usage.nbytes + objects

    @property
    def layout(self) -> str:
        return f"{self.model} {FACTS} {Edge._fields}"

    @property
    def waste(self) -> float:
        return 1 - len(self) / len(self.index) if len(self.index) else 0

    def __len__(self) -> int:
        return len(self.slots)

    def growth(self, sks: Iterable[str]) -> int:
        return sum(int(sk.removeprefix(NOTE)) not in self.slots for sk in sks if sk.startswith(NOTE))

    def runs(self, sks: list[str]) -> list[list[str]]:
        """Each writer's ids rise, so its new notes lie side by side, whatever ids went to other namespaces."""
        notes = {int(sk.removeprefix(NOTE)): sk for sk in sks if sk.startswith(NOTE)}
        others = np.setdiff1d(self.ids, list(notes), assume_unique=True)
        gaps = dict(zip(notes.values(), np.sort(others).searchsorted(list(notes)).tolist(), strict=True))
        return [list(run) for _, run in groupby(gaps, gaps.get)]

    def dump(self) -> Arrays:
        """Usage is left out: it is data, and has its own totals in the table."""
        return under("index", self.index.dump()) | {"facts": self.facts.copy(), "edges": packed(list(self.graph))}

    def restore(self, arrays: Arrays) -> None:
        self.index, self._facts = Index.load(part("index", arrays)), Column.of(arrays["facts"])
        slots = np.flatnonzero(self.index.alive)
        self.slots = dict(zip(self.ids.tolist(), slots.tolist(), strict=True))
        self.last_written = int(self.facts["written"].max(initial=0))
        for edge in unpacked(arrays["edges"]):
            self.graph.add(Edge(*edge))

    def put(self, row: Row) -> None:
        if key_of(row).sk.startswith(NOTE):
            self._put_note(NoteItem.of(row))
        else:
            link = LinkItem.of(row)
            self.graph.add(Edge(link.id, link.source_id, link.target_id, link.relationship, link.created_at))
            self._refresh_links((link.source_id, link.target_id))

    def drop(self, sk: str) -> None:
        if sk.startswith(NOTE):
            self._drop_note(int(sk.removeprefix(NOTE)))
        else:
            source, target, relationship = sk.removeprefix(LINK).split("#")
            self.graph.remove(int(source), int(target), relationship)
            self._refresh_links((int(source), int(target)))

    def recalled(self, recalls: Sequence[tuple[list[int], int]]) -> None:
        """Take in the next recalls of the log, each as its notes and its time."""
        for note_ids, at_time in recalls:
            for note_id in note_ids:
                self.usage.count_recall(note_id, at_time)
        self._refresh_usage({note_id for note_ids, _ in recalls for note_id in note_ids})
        self.recalls_read += len(recalls)

    def replace_usage(self, usage: Totals, position: int) -> None:
        self.usage, self.recalls_read = usage, position
        totals = usage.rows()
        _, places, rows = np.intersect1d(self.ids, totals[:, 0], assume_unique=True, return_indices=True)
        self._set_usage(np.column_stack([np.flatnonzero(self.index.alive)[places], totals[rows, 1:]]))

    def duplicate_of(self, note_type: str, content: str) -> int | None:
        same = self.facts["id"][self.index.tagged(sameness(note_type, content))]
        return int(same.min()) if len(same) else None

    def allowed(self, wanted: NoteFilter) -> NDArray[np.bool_]:
        mask = self.index.alive.copy()
        for tag in wanted.tags():
            tagged = np.zeros_like(mask)
            tagged[self.index.tagged(tag)] = True
            mask &= tagged
        if wanted.since is not None:
            mask &= self.facts["created_at"] >= wanted.since
        if wanted.until is not None:
            mask &= self.facts["created_at"] <= wanted.until
        return mask

    def importance_and_recency(self, slots: NDArray[Any], now: int) -> tuple[NDArray[Any], NDArray[Any]]:
        facts = self.facts.take(slots)  # for records, many times quicker than indexing
        idle = now - facts["seen_at"]
        decays = not facts["pooled"].any()
        importance = effective_importance(facts["importance"], idle, facts["links"], facts["credits"], decays=decays)
        return importance, recency(idle)

    def _put_note(self, note: NoteItem) -> None:
        self._drop_note(note.id)
        vectors = note.vectors if note.model == self.model else None
        tags = [*note_tags(note.note_type, note.author, note.metadata), sameness(note.note_type, note.content)]
        self.slots[note.id] = self.index.add(note.content, vectors, tags)
        given = (note.id, note.written, note.created_at, note.importance, note.earlier_credits)
        seen_at = max(note.created_at, note.earlier_access or 0)
        self._facts.append(
            (*given, seen_at, note.earlier_credits, 0, False, note.pool_id is not None, vectors is not None)
        )
        self._refresh_links((note.id,))
        self._refresh_usage((note.id,))
        self.last_written = max(self.last_written, note.written)

    def _drop_note(self, note_id: int) -> None:
        if note_id in self.slots:
            self.index.remove(self.slots.pop(note_id))

    def _refresh_links(self, note_ids: Iterable[int]) -> None:
        for note_id in note_ids:
            if note_id in self.slots:
                facts = self.facts[self.slots[note_id]]
                facts["links"], facts["chained"] = self.graph.degree(note_id), self.graph.is_chained(note_id)

    def _refresh_usage(self, note_ids: Iterable[int]) -> None:
        usages = ((self.slots[each], self.usage.of(each)) for each in note_ids if each in self.slots)
        if used := [(slot, *usage) for slot, usage in usages if usage.recalls]:
            self._set_usage(np.array(used))

    def _set_usage(self, rows: NDArray[np.int64]) -> None:
        """Each row is a slot and then its `Usage`."""
        facts, (slots, _, last_recalled, credits, _) = self.facts, rows.T
        facts["seen_at"][slots] = np.maximum(facts["seen_at"][slots], last_recalled)
        facts["credits"][slots] = facts["earlier_credits"][slots] + credits
