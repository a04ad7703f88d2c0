"""Pools as callers send and receive them."""

from pydantic import BaseModel, Field

from recite.api.fields import Label, Name, only_when_set
from recite.api.mem.notes import NewLink, NotePage, Request

MAX_MEMBERS = 500


class NewPool(Request):
    name: Label
    members: list[Name] | None = Field(default=None, max_length=MAX_MEMBERS)


class CreatedPool(BaseModel):
    id: str
    name: str
    created_by: str


class Pool(CreatedPool):
    group_id: None = None
    created_at: int
    members: list[str] | None = only_when_set()


class PoolWithCount(Pool):
    note_count: int


class PoolPage(BaseModel):
    pools: list[Pool]
    count: int
    next_cursor: str | None


class DeletedPool(BaseModel):
    ok: bool = True
    name: str


class StoredPoolNote(BaseModel):
    id: int
    pool: str
    skipped_links: list[NewLink] | None = only_when_set()


class PoolNotePage(NotePage):
    pool: str
