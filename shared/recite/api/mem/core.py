"""Core memory as callers send and receive it."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel

from recite.api.fields import Name, Text, only_when_set
from recite.api.mem.notes import Request

ETAG = r"e[0-9a-f]{16}"


def _not_a_history_path(key: str) -> str:
    if key.endswith("/history"):
        raise ValueError("must not end in /history, which names a key's history")
    return key


CoreKey = Annotated[Name, AfterValidator(_not_a_history_path)]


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
