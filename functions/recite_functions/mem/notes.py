"""Notes and the links between them."""

from typing import Annotated

from fastapi import Depends, Query

from recite.api.mem.notes import (
    DeletedLink,
    DeletedNote,
    EditedNote,
    NewLink,
    NewNote,
    NewNotes,
    NoteEdit,
    NotePage,
    NoteWithLinks,
    StoredLink,
    StoredNote,
    StoredNotes,
    Trace,
)
from recite.api.paging import clamp
from recite.services.notes import adding, editing, links, reading
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Agent, Here
from recite.web.mem_params import Cursor, Filter, IfMatch, Limit, NoteInPath

app = create_app("notes")


@app.post("/mem/notes", status_code=201)
def add_note(runtime: Here, caller: Agent, body: NewNote) -> StoredNote:
    """Store a note. The same content and type again gives the first note."""
    return adding.add_note(runtime, caller, body)


@app.post("/mem/notes/batch", status_code=201)
def add_notes(runtime: Here, caller: Agent, body: NewNotes) -> StoredNotes:
    """Store up to 100 notes, all or none."""
    return adding.add_notes(runtime, caller, body.notes)


@app.get("/mem/notes")
def list_notes(runtime: Here, caller: Agent, wanted: Filter, limit: Limit = None, cursor: Cursor = None) -> NotePage:
    """List your notes, last written first. `meta.<key>=<value>` filters by metadata."""
    return reading.list_notes(runtime, caller, wanted, clamp(limit, 50, 200), cursor)


@app.get("/mem/notes/{id}")
def get_note(runtime: Here, caller: Agent, note_id: NoteInPath) -> NoteWithLinks:
    """Read a note with its links in both directions."""
    return reading.get_note(runtime, caller, note_id)


@app.patch("/mem/notes/{id}")
def edit_note(runtime: Here, caller: Agent, note_id: NoteInPath, body: NoteEdit, if_match: IfMatch) -> EditedNote:
    """Change a note's content, importance, type or metadata."""
    return editing.edit_note(runtime, caller, note_id, body, if_match)


@app.delete("/mem/notes/{id}")
def delete_note(runtime: Here, caller: Agent, note_id: NoteInPath, if_match: IfMatch) -> DeletedNote:
    """Delete a note and its links."""
    return editing.delete_note(runtime, caller, note_id, if_match)


def _source(runtime: Here, caller: Agent, note_id: NoteInPath) -> int:
    """A dependency, so that a missing source is reported before a bad body."""
    links.require_source(runtime, caller, note_id)
    return note_id


@app.post("/mem/notes/{id}/link", status_code=201)
def link_notes(runtime: Here, caller: Agent, source: Annotated[int, Depends(_source)], body: NewLink) -> StoredLink:
    """Link a note to another. The same link again gives the first one."""
    return links.link_notes(runtime, caller, source, body)


@app.delete("/mem/notes/{id}/link")
def unlink_notes(runtime: Here, caller: Agent, source: NoteInPath, link: Annotated[NewLink, Query()]) -> DeletedLink:
    """Remove a link."""
    return links.unlink_notes(runtime, caller, source, link)


@app.get("/mem/notes/{id}/trace")
def trace(runtime: Here, caller: Agent, root: NoteInPath, depth: str | None = None) -> Trace:
    """Follow links in both directions, breadth first, to a depth of 2 (at most 5)."""
    return reading.trace(runtime, caller, root, clamp(depth, 2, 5))


handler = lambda_handler(app)
