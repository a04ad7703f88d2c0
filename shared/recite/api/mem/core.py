"""Core memory as callers send and receive it."""

from pydantic import BaseModel

from recite.api.fields import Name, Text, only_when_set
from recite.api.mem.notes import Request

ETAG = r"e[0-9a-f]{16}"

CoreKey = Name


class CoreValue(Request):
    value: Text


class Core(BaseModel):
    entity_name: str
    key: str
    value: str
    version: int
    etag: str
    created_at: int
    updated_at: int


class CorePage(BaseModel):
    entries: list[Core]
    count: int
    next_cursor: str | None


class DeletedCore(BaseModel):
    ok: bool = True
    key: str


class CoreChange(BaseModel):
    id: int
    entity_name: str
    key: str
    old_value: str
    new_value: str
    changed_at: int
    version: int
    deleted: bool | None = only_when_set()
    actor: str | None
    """The id of the key that made the change."""


class CoreHistory(BaseModel):
    key: str
    history: list[CoreChange]
    count: int
    next_cursor: str | None
