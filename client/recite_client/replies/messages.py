"""Peers, sessions, their messages, and the events that follow a write."""

from datetime import datetime
from typing import Any

from recite_client.replies.base import Reply, Status


class Workspace(Reply):
    id: str
    created_at: datetime


class Peer(Reply):
    id: str
    created_at: datetime
    metadata: dict[str, Any]


class Session(Reply):
    id: str
    created_at: datetime
    metadata: dict[str, Any]
    peer_ids: list[str]


class Message(Reply):
    id: str
    role: str
    name: str | None = None
    content: str
    peer_id: str
    created_at: datetime


class Failure(Reply):
    code: str
    message: str
    retryable: bool


class Event(Reply):
    event_id: str
    status: Status
    kind: str
    created_at: datetime
    claim_ids: list[str]
    warnings: list[str]
    error: Failure | None = None
    done: int | None = None


class ListedEvent(Event):
    peer_id: str | None = None
    session_id: str | None = None


class Result(Reply):
    id: str


class Receipt(Reply):
    event_id: str
    status: str = "processing"
    results: list[Result]
    authority: str
    eligibility: str
    message_ids: list[str | None]
    """One for each message sent, or None where it had nothing to store."""
    repeated: list[int] | None = None
    """The places of the messages whose `id` was stored before."""
    warnings: list[str]
    event: Event | None = None
    """With `wait`: the event once it is final, or as it was after 20 seconds."""


class Erasure(Reply):
    event_id: str
    status: Status


class QueueStatus(Reply):
    queued: int = 0
    running: int = 0
    succeeded: int = 0
    failed: int = 0
    quarantined: int = 0
