"""Claims, their citations and their changes."""

from datetime import datetime
from typing import Any

from recite_client.replies.base import Reply, State


class Citation(Reply):
    excerpt: str
    source_label: str
    char_offset_start: int
    char_offset_end: int
    message_id: str | None = None
    session_id: str | None = None
    source_id: str | None = None
    said_at: datetime
    utc_offset: int = 0
    filename: str | None = None
    page: int | None = None
    metadata: dict[str, Any] | None = None


class Claim(Reply):
    id: str
    content: str
    peer_id: str
    agent_id: str | None = None
    session_id: str | None = None
    speaker: str | None = None
    authority: str
    state: State
    eligibility: str
    support_status: str
    valid_at: datetime
    utc_offset: int = 0
    invalid_at: datetime | None = None
    created_at: datetime
    updated_at: datetime
    head_revision: str
    metadata: dict[str, Any]
    categories: list[str]
    citations: list[Citation]
    citation_count: int
    score: float | None = None


class Correction(Reply):
    id: str
    content: str
    event: str = "UPDATE"
    message: str
    valid_at: datetime
    invalid_at: datetime | None = None
    deterministic: bool = True
    head_revision: str
    authority: str = "correction_memory"
    state: State = "current"
    eligibility: str = "pending_review"


class History(Reply):
    id: str
    event: str
    prior_claim: str | None = None
    successor_claim: str | None = None
    valid_at: datetime
    invalid_at: datetime | None = None
    created_at: datetime
    deterministic: bool
    reason: str | None = None
    actor: str | None = None


class Representation(Reply):
    peer_id: str
    generated_at: datetime
    count: int
    claims: list[Claim]
    truncated: bool | None = None


class Withdrawn(Reply):
    id: str
    invalid_at: datetime
    expired_at: datetime
