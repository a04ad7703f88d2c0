"""The twins of the /mem routes for notes, recall and core memory."""

import json
import re
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from recite.api.fields import Name, NotBoolean, Preset, QueryText
from recite.api.mem.core import ETAG, Core, CoreKey, CorePage, CoreValue
from recite.api.mem.notes import DeletedNote, NewLink, NewNote, NoteType, Request, StoredLink, StoredNote
from recite.api.mem.recall import DEFAULT_RESULTS, MAX_RESULTS, Recall, RecallRequest, pool_names
from recite.api.paging import NO_LIMIT, clamp
from recite.domain.access import Caller
from recite.domain.clock import END_OF_TIME
from recite.domain.errors import NotFound
from recite.domain.filters import NoteFilter
from recite.services.notes import adding, core, editing, links
from recite.services.notes.recall import recall as recall_notes
from recite.services.runtime import Runtime
from recite_functions.mcp.tool import Run, Tool


def _as_in_a_path(given: Any) -> Any:
    if not re.fullmatch(r"[0-9]{1,16}(\.0)?", str(given)):
        raise NotFound("Note not found")
    return given


def _split(given: Any) -> Any:
    """A query string separates pools with commas."""
    return pool_names(given) if isinstance(given, str) else given


_Note = Annotated[int, BeforeValidator(_as_in_a_path)]
_Weight = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False), NotBoolean]
_Time = Annotated[int, Field(ge=0, le=END_OF_TIME), NotBoolean]
_Version = Annotated[int, Field(ge=0, lt=10**16), NotBoolean]


class AddNote(NewNote):
    created_at: Annotated[int, Field(ge=0), NotBoolean] | None = Field(
        default=None, description="When it was noted, if not now, in Unix milliseconds."
    )


class RecallNotes(Request):
    query: QueryText = Field(validation_alias=AliasChoices("query", "q"))
    limit: Annotated[int, BeforeValidator(lambda given: clamp(str(given), DEFAULT_RESULTS, MAX_RESULTS))] = (
        DEFAULT_RESULTS
    )
    pools: Annotated[list[Name], Field(max_length=100), BeforeValidator(_split)] = Field(default=[])
    pool: Name | None = None
    type: NoteType | None = None
    author: str | None = None
    since: _Time | None = None
    until: _Time | None = None
    meta: dict[str, Any] = Field(default={})
    wi: _Weight | None = None
    wr: _Weight | None = None
    wrel: _Weight | None = None
    touch: bool = True
    explain: bool = False
    preset: Preset = "efficient"


class LinkNotes(NewLink):
    source: _Note = Field(validation_alias=AliasChoices("source", "id"))


class DeleteNote(Request):
    note_id: _Note = Field(validation_alias=AliasChoices("note_id", "id"))
    if_match: _Version | None = Field(default=None, description="Deletes only if this is the note's present version.")


class GetCore(Request):
    key: CoreKey | None = None
    limit: Annotated[int, BeforeValidator(lambda given: clamp(str(given), NO_LIMIT, NO_LIMIT))] | None = None
    cursor: str | None = None


class SetCore(CoreValue):
    key: CoreKey
    if_match: _Version | Annotated[str, Field(pattern=f"^{ETAG}$")] | None = Field(
        default=None, description="Writes only if this is the present etag, or version. 0 needs the key to be absent."
    )


def add_note(runtime: Runtime, caller: Caller, asked: AddNote) -> StoredNote:
    """Keep something that you learned or decided, to recall later. Write one self-contained statement a note. The same
    content and type again gives the first note. For what a person said, use add_messages."""
    return adding.add_note(runtime, caller, asked)


def recall(runtime: Runtime, caller: Caller, asked: RecallNotes) -> Recall:
    """Search your own notes, and any shared pools that you name, by keyword and meaning. Call it before a task that you
    may have met before. Results are ranked by importance, recency and relevance, so judge whether each one applies. For
    what a person said, use ask."""
    meta = {name: value if isinstance(value, str) else json.dumps(value) for name, value in asked.meta.items()}
    request = RecallRequest(
        **asked.model_dump(include={"query", "wi", "wr", "wrel", "limit", "touch", "explain", "preset"}),
        filter=NoteFilter(asked.type, asked.author, asked.since, asked.until, meta),
        pools=tuple(asked.pools),
    )
    return recall_notes(runtime, caller, request, asked.pool)


def link_notes(runtime: Runtime, caller: Caller, asked: LinkNotes) -> StoredLink:
    """Link two of your notes, or two notes of one pool, so that recalling one brings up the other. When a newer note
    replaces an older one, link the newer to it with supersedes."""
    return links.link_notes(runtime, caller, asked.source, asked)


def delete_note(runtime: Runtime, caller: Caller, asked: DeleteNote) -> DeletedNote:
    """Delete a note and its links for good, when it is wrong or should not have been kept. For one that is only out of
    date, add a note that supersedes it."""
    return editing.delete_note(runtime, caller, asked.note_id, asked.if_match)


def get_core(runtime: Runtime, caller: Caller, asked: GetCore) -> Core | CorePage:
    """Read your core memory: values that you always need, such as your goal or your standing rules. With `key` it gives
    that value and its etag. Without one it lists them all, which is a good way to start a session."""
    if asked.key is None:
        return core.list_core(runtime, caller, asked.limit or NO_LIMIT, asked.cursor)
    return core.get_core(runtime, caller, asked.key)


def set_core(runtime: Runtime, caller: Caller, asked: SetCore) -> Core:
    """Write a core value that you will read by its key, and not by search. It replaces the whole value, and the old one
    goes into the key's history. Send the etag that you read as `if_match`, so that nobody's change is lost."""
    return core.set_core(runtime, caller, asked.key, asked.value, asked.if_match)


TOOLS: list[Tool[Run]] = [
    Tool(add_note, "Add a note"),
    # What it records is a use, as a cache would, and it needs only the scope that reads.
    Tool(recall, "Recall notes", read_only=True),
    Tool(link_notes, "Link two notes"),
    Tool(delete_note, "Delete a note", destructive=True),
    Tool(get_core, "Read core memory", read_only=True),
    Tool(set_core, "Write core memory", destructive=True, idempotent=False),
]
