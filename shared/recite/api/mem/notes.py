"""Notes and links as callers send and receive them."""

import re
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, PlainSerializer, model_validator

from recite.api.fields import Content, Metadata, NotBoolean, only_when_set

NoteType = Literal["observation", "fact", "decision", "inference", "skill", "episode", "principle"]
Relationship = Literal["supports", "contradicts", "caused_by", "related_to", "part_of", "supersedes"]
MAX_BATCH = 100

Importance = Annotated[float, Field(ge=1, le=10, allow_inf_nan=False), NotBoolean]
NoteId = Annotated[int, Field(gt=0, lt=2**53), NotBoolean]
# Typed clients read a whole importance as an integer.
Number = Annotated[float, PlainSerializer(lambda x: int(x) if x == int(x) else x, return_type=int | float)]


def claim_key(content: str) -> str:
    words = (word if word.isalnum() else re.sub(r"\W", "", word) for word in content.lower().split())
    kept = (word for word in words if word and word not in ("not", "never", "no"))
    return " ".join(islice(kept, 12))


class Request(BaseModel):
    """A /mem body. Unknown fields are ignored, and null means the default."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, body: Any) -> Any:
        if not isinstance(body, dict | cls):
            raise ValueError("must be a JSON object")
        return {name: value for name, value in body.items() if value is not None} if isinstance(body, dict) else body


class NewLink(Request):
    target: NoteId
    relationship: Relationship


class NewNote(Request):
    content: Content
    importance: Importance = 5
    type: NoteType = "observation"
    links: list[NewLink] = []
    metadata: Metadata = {}
    created_at: Annotated[int, Field(ge=0), NotBoolean] | None = None


class NewNotes(Request):
    notes: list[NewNote] = Field(min_length=1, max_length=MAX_BATCH)


class NoteEdit(Request):
    content: Content | None = None
    importance: Importance | None = None
    type: NoteType | None = None
    metadata: Metadata | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> "NoteEdit":
        if not self.model_fields_set:
            raise ValueError("must give content, importance, type or metadata")
        return self


class Note(BaseModel):
    id: int
    entity_name: str
    content: str
    importance: Number
    base_importance: Number
    note_type: str
    created_at: int
    last_accessed: int | None
    recall_count: int
    pool_id: str | None
    supersedes_id: int | None
    room_id: None = None
    tier: Literal["skill", "fact"]
    confidence: float = 0.5
    verification_status: Literal["unverified", "superseded"]
    claim_key: str
    metadata: dict[str, Any]
    version: int


class Link(BaseModel):
    id: int
    source_id: int
    target_id: int
    relationship: str
    created_at: int


class StoredNote(BaseModel):
    id: int
    note: Note
    duplicate: bool | None = only_when_set()
    skipped_links: list[NewLink] | None = only_when_set()


class StoredNotes(BaseModel):
    ids: list[int]
    count: int
    skipped_links: list[NewLink] | None = only_when_set()


class EditedNote(BaseModel):
    id: int
    note: Note


class DeletedNote(BaseModel):
    ok: bool = True
    id: int


class NoteWithLinks(BaseModel):
    note: Note
    links: list[Link]


class NotePage(BaseModel):
    notes: list[Note]
    count: int
    next_cursor: str | None


class StoredLink(BaseModel):
    id: int
    source: int
    target: int
    relationship: str


class DeletedLink(StoredLink):
    ok: bool = True


class TraceStep(NoteWithLinks):
    depth: int


class Trace(BaseModel):
    root: int
    depth: int
    graph: list[TraceStep]
    truncated: bool | None = only_when_set()
