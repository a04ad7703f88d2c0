"""Pools of notes that agents share."""

from recite_client.replies.base import Reply
from recite_client.replies.notes import NewLink, NotePage


class CreatedPool(Reply):
    id: str
    name: str
    created_by: str


class Pool(CreatedPool):
    group_id: str | None = None
    created_at: int
    members: list[str] | None = None


class PoolWithCount(Pool):
    note_count: int


class PoolPage(Reply):
    pools: list[Pool]
    count: int
    next_cursor: str | None = None


class DeletedPool(Reply):
    ok: bool = True
    name: str


class StoredPoolNote(Reply):
    id: int
    pool: str
    skipped_links: list[NewLink] | None = None


class PoolNotePage(NotePage):
    pool: str
