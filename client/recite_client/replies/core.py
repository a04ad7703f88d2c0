"""Core memory. Times are in Unix milliseconds."""

from recite_client.replies.base import Reply


class Core(Reply):
    entity_name: str
    key: str
    value: str
    version: int
    etag: str
    created_at: int
    updated_at: int


class CorePage(Reply):
    entries: list[Core]
    count: int
    next_cursor: str | None = None


class CoreChange(Reply):
    id: int
    entity_name: str
    key: str
    old_value: str
    new_value: str
    changed_at: int
    version: int
    deleted: bool | None = None
    actor: str | None = None


class CoreHistory(Reply):
    key: str
    history: list[CoreChange]
    count: int
    next_cursor: str | None = None


class DeletedCore(Reply):
    ok: bool = True
    key: str
