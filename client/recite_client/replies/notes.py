"""Notes, their links and their recall. Times are in Unix milliseconds."""

from typing import Any

from recite_client.replies.base import CamelReply, Reply


class Note(Reply):
    id: int
    entity_name: str
    content: str
    importance: float
    base_importance: float
    note_type: str
    created_at: int
    last_accessed: int | None = None
    recall_count: int
    pool_id: str | None = None
    supersedes_id: int | None = None
    room_id: str | None = None
    tier: str
    confidence: float = 0.5
    verification_status: str
    claim_key: str
    metadata: dict[str, Any]
    version: int


class Link(Reply):
    id: int
    source_id: int
    target_id: int
    relationship: str
    created_at: int


class NewLink(Reply):
    target: int
    relationship: str


class NotePage(Reply):
    notes: list[Note]
    count: int
    next_cursor: str | None = None


class NoteWithLinks(Reply):
    note: Note
    links: list[Link]


class StoredNote(Reply):
    id: int
    note: Note
    duplicate: bool | None = None
    skipped_links: list[NewLink] | None = None


class StoredNotes(Reply):
    ids: list[int]
    count: int
    skipped_links: list[NewLink] | None = None


class EditedNote(Reply):
    id: int
    note: Note


class DeletedNote(Reply):
    ok: bool = True
    id: int


class StoredLink(Reply):
    id: int
    source: int
    target: int
    relationship: str


class DeletedLink(Reply):
    id: int
    source: int
    target: int
    relationship: str
    ok: bool = True


class TraceStep(Reply):
    note: Note
    links: list[Link]
    depth: int


class Trace(Reply):
    root: int
    depth: int
    graph: list[TraceStep]
    truncated: bool | None = None


class Explanation(Reply):
    importance: float = 0
    recency: float = 0
    relevance: float = 0
    keyword: float = 0
    meaning: float = 0
    spread: float = 0
    demotion: float = 0
    via: int | None = None


class RecalledNote(Note):
    score: float
    explain: Explanation | None = None


class RecallWeights(CamelReply):
    weight_importance: float
    weight_recency: float
    weight_relevance: float


class Recall(Reply):
    pool: str | None = None
    query: str
    weights: RecallWeights
    results: list[RecalledNote]
    count: int
    truncated: bool | None = None
    warnings: list[str] | None = None


class Stats(CamelReply):
    agent: str
    notes: int
    links: int
    core_keys: int
    pools: int
