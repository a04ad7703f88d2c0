"""Writes of messages, and the events that follow their progress."""

from typing import Annotated, Literal, Self, get_args
from uuid import UUID

from pydantic import BaseModel, Field, StrictBool, model_validator

from recite.api.fields import Label, Metadata, Name, only_when_set
from recite.api.v1.basics import Closed, Paged, Time, When
from recite.api.v1.new_message import NewMessage

MAX_MESSAGES = 100
Status = Literal["queued", "running", "succeeded", "failed", "quarantined"]
OpenStatus = Literal["queued", "running", "failed", "quarantined"]


class NewMessages(Closed):
    peer_id: Label
    messages: Annotated[list[NewMessage], Field(min_length=1, max_length=MAX_MESSAGES)]
    agent_id: Label | None = None
    infer: StrictBool = True
    created_at: When | None = None
    metadata: Metadata = Field(default={})
    source_ids: list[UUID] = Field(default=[], max_length=100)
    idempotency_key: Name | None = None
    replaces: list[Name] = Field(default=[], max_length=100)
    wait: StrictBool = False

    @model_validator(mode="after")
    def _replaces_with_a_claim(self) -> Self:
        if self.replaces and self.infer:
            raise ValueError("has replaces, which needs infer: false")
        if self.replaces and not any(each.role == "user" for message in self.messages for each in message.utterances):
            raise ValueError("has replaces, which needs a user message with text to be the new claim")
        return self


class Message(BaseModel):
    id: str
    role: str
    name: str | None
    content: str
    peer_id: str
    created_at: Time


class Failure(BaseModel):
    code: str
    message: str
    retryable: bool


class Event(BaseModel):
    event_id: str
    status: Status
    kind: str
    created_at: Time
    claim_ids: list[str]
    warnings: list[str]
    error: Failure | None
    """Why it failed or was quarantined."""
    done: int | None = only_when_set()
    """How many rows a long job, such as a reindex, has dealt with."""


class Result(BaseModel):
    id: str


class Receipt(BaseModel):
    event_id: str
    status: Literal["processing"] = "processing"
    results: list[Result]
    authority: Literal["derived_memory", "stated_memory"]
    eligibility: Literal["eligible", "pending_review"]
    message_ids: list[str | None]
    """One for each message of the request: null where nothing was stored."""
    warnings: list[str]
    repeated: list[int] | None = only_when_set()
    """The places of the messages that were stored before, by their ids."""
    event: Event | None = only_when_set()
    """With `wait`."""


class EventListing(Paged):
    status: OpenStatus | Annotated[list[OpenStatus], Field(max_length=100)] = Field(default=list(get_args(OpenStatus)))


class ListedEvent(Event):
    peer_id: str | None
    """With `session_id`, set on a write of messages."""
    session_id: str | None


class Erasure(BaseModel):
    event_id: str
    status: Status


class QueueStatus(BaseModel):
    queued: int = 0
    running: int = 0
    succeeded: int = 0
    failed: int = 0
    quarantined: int = 0
