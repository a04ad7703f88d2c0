"""The records of /mem: pools, notes, links and core memory."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from recite.api.fields import Content, Label, Metadata, Name, Text, only_when_set
from recite.api.mem.core import CoreKey
from recite.api.mem.notes import Importance, NoteType, Relationship
from recite.api.mem.pools import MAX_MEMBERS
from recite.api.transfer.basics import Actor, Count, Order, Since1970, Strict

NoteName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,80}$")]
"""Stands for a note in every deployment, whatever number each gives it."""


class PoolRecord(Strict):
    kind: Literal["pool"] = "pool"
    name: Label
    created_by: Name
    created_at: Since1970
    members: list[Name] | None = Field(default=None, max_length=MAX_MEMBERS + 1)


class NoteRecord(Strict):
    kind: Literal["note"] = "note"
    id: NoteName
    pool: Label | None = None
    author: Name | None = None
    """Only a pool note has one. Any other belongs to whoever imports it."""
    content: Content
    note_type: NoteType = "observation"
    importance: Importance = 5
    metadata: Metadata = Field(default={})
    version: Annotated[Count, Field(ge=1)] = 1
    created_at: Since1970
    written: Order
    last_accessed: Since1970 | None = None
    recall_count: Count = 0
    credited_recalls: Count = 0
    """Those that count towards importance."""

    @model_validator(mode="after")
    def _has_an_author_in_a_pool(self) -> Self:
        if (self.pool is None) != (self.author is None):
            raise ValueError("must give pool and author together")
        return self


class LinkRecord(Strict):
    kind: Literal["link"] = "link"
    pool: Label | None = None
    source: NoteName
    target: NoteName
    relationship: Relationship
    created_at: Since1970

    @model_validator(mode="after")
    def _joins_two_notes(self) -> Self:
        if self.source == self.target:
            raise ValueError("must not link a note to itself")
        return self


class CoreRecord(Strict):
    kind: Literal["core"] = "core"
    key: CoreKey
    value: Text | None = None
    """None for a deleted key, whose history stays."""
    version: Count
    created_at: Since1970
    updated_at: Since1970
    written: Order

    @model_validator(mode="after")
    def _has_a_version_while_it_lives(self) -> Self:
        if (self.value is None) != (self.version == 0):
            raise ValueError("must have version 0 when it has no value, and only then")
        return self


class CoreChangeRecord(Strict):
    kind: Literal["core_change"] = "core_change"
    key: CoreKey
    old_value: Text
    new_value: Text
    version: Count
    changed_at: Since1970
    written: Order
    deleted: bool | None = None
    actor: Actor | None = only_when_set()
