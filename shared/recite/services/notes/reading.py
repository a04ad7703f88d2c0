"""Reads notes by id, by link and by page."""

from dataclasses import replace
from itertools import islice

import numpy as np
from pydantic import TypeAdapter

from recite.api.mem.notes import NoteId, NotePage, NoteWithLinks, Trace, TraceStep
from recite.api.mem.pools import PoolNotePage
from recite.api.paging import fill, from_cursor, to_cursor
from recite.domain.access import Caller
from recite.domain.filters import NoteFilter
from recite.search.top import top
from recite.services.notes.collection import (
    Collection,
    Notes,
    authored_collections,
    collection_of,
    pool_collection,
    read_collections,
    require_note,
)
from recite.services.notes.present import links_of, load_notes
from recite.services.runtime import Runtime

MAX_TRACE_NOTES = 1000
Position = tuple[int, int]
"""When a note was written, then its id."""
_CURSOR: TypeAdapter[Position] = TypeAdapter(tuple[NoteId, NoteId])


def get_note(runtime: Runtime, caller: Caller, note_id: int) -> NoteWithLinks:
    caller.require("memory.read")

    def look(notes: Notes) -> NoteWithLinks:
        require_note(notes, note_id)
        (note,) = load_notes([(notes, note_id)], runtime.clock())
        return NoteWithLinks(note=note, links=links_of(notes.view, note_id))

    return collection_of(runtime, caller, note_id).read(look)


def trace(runtime: Runtime, caller: Caller, root: int, depth: int) -> Trace:
    caller.require("memory.read")

    def look(notes: Notes) -> Trace:
        require_note(notes, root)
        depths = dict(islice(notes.view.graph.walk(root, depth), MAX_TRACE_NOTES + 1))
        reached = load_notes([(notes, note_id) for note_id in depths], runtime.clock())
        steps = (TraceStep(note=note, links=links_of(notes.view, note.id), depth=depths[note.id]) for note in reached)
        graph, truncated = fill(steps, MAX_TRACE_NOTES)
        return Trace(root=root, depth=depth, graph=graph, truncated=truncated)

    return collection_of(runtime, caller, root).read(look)


def list_notes(runtime: Runtime, caller: Caller, wanted: NoteFilter, limit: int, cursor: str | None) -> NotePage:
    """The caller's own notes, wherever it wrote them."""
    caller.require("memory.read")
    if wanted.author not in (None, "", caller.agent):
        return NotePage(notes=[], count=0, next_cursor=None)
    collections = [Collection(runtime, caller), *authored_collections(runtime, caller)]
    return _page(collections, replace(wanted, author=caller.agent), limit, cursor)


def list_pool_notes(
    runtime: Runtime, caller: Caller, pool: str, wanted: NoteFilter, limit: int, cursor: str | None
) -> PoolNotePage:
    caller.require("memory.read")
    return PoolNotePage(pool=pool, **dict(_page([pool_collection(runtime, caller, pool)], wanted, limit, cursor)))


def _page(collections: list[Collection], wanted: NoteFilter, limit: int, cursor: str | None) -> NotePage:
    before = from_cursor(cursor, _CURSOR) if cursor else None

    def look(opened: list[Notes]) -> NotePage:
        found = {position: notes for notes in opened for position in _latest(notes, wanted, before, limit + 1)}
        positions = sorted(found, reverse=True)
        chosen = [(found[position], position[1]) for position in positions[:limit]]
        page, _ = fill(load_notes(chosen, collections[0].runtime.clock()))
        next_cursor = to_cursor(positions[len(page) - 1]) if len(page) < len(positions) else None
        return NotePage(notes=page, count=len(page), next_cursor=next_cursor)

    return read_collections(collections, look)


def _latest(notes: Notes, wanted: NoteFilter, before: Position | None, count: int) -> list[Position]:
    allowed = notes.view.allowed(wanted)
    written, ids = notes.view.facts["written"], notes.view.facts["id"]
    if before:
        allowed &= (written < before[0]) | ((written == before[0]) & (ids < before[1]))
    slots = np.flatnonzero(allowed)
    latest = slots[top(count, written[slots], -ids[slots])[::-1]]
    return list(zip(written[latest].tolist(), ids[latest].tolist(), strict=True))
