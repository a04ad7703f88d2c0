"""Claims, their citations and their history."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from recite.api.fields import Content, Label, Name, NotBoolean, QueryText, only_when_set
from recite.api.v1.basics import Closed, Paged, Time, When

State = Literal["current", "superseded", "disputed", "withdrawn"]
Authority = Literal["derived_memory", "stated_memory", "correction_memory", "message_evidence", "source_evidence"]
Eligibility = Literal["eligible", "pending_review", "ineligible"]
Support = Literal["supported", "user_asserted"]
MAX_REASON_CHARACTERS = 2000
TopK = Annotated[int, Field(ge=1, le=50), NotBoolean]


class ClaimSelection(Closed):
    peer_id: Label
    agent_id: Label | None = None
    session_id: Label | None = None


class ClaimListing(ClaimSelection, Paged):
    state: State | list[State] = Field(default=["current", "disputed"])


class ClaimQuery(ClaimSelection):
    query: QueryText
    top_k: TopK = 10


class Approval(Closed):
    head_revision: Name


class Withdrawal(Approval):
    reason: Annotated[str, Field(max_length=MAX_REASON_CHARACTERS)] | None = None


class NewWording(Withdrawal):
    content: Content
    valid_at: When | None = None
    """When the new words became true. Without it they were true all along, and keep the claim's place in time."""


class Citation(BaseModel):
    """`text[char_offset_start:char_offset_end] == excerpt`, in code points of the stored text."""

    excerpt: str
    source_label: str
    char_offset_start: int
    char_offset_end: int
    message_id: str | None
    session_id: str | None
    source_id: str | None
    said_at: Time
    utc_offset: int = 0
    """The speaker's, in minutes. Add it to `said_at` for the day on which they spoke."""
    filename: str | None = only_when_set()
    page: int | None = only_when_set()
    """Of a PDF, from 1."""
    metadata: dict[str, Any] | None = Field(default=None, exclude_if=lambda value: value is None)
    """The source's."""


class Claim(BaseModel):
    id: str
    content: str
    peer_id: str
    agent_id: str | None
    session_id: str | None
    speaker: str | None
    authority: Authority
    state: State
    eligibility: Eligibility
    support_status: Support
    valid_at: Time
    utc_offset: int = 0
    """In minutes. Add it to `valid_at` for the speaker's day."""
    invalid_at: Time | None
    created_at: Time
    updated_at: Time
    head_revision: str
    metadata: dict[str, Any]
    categories: list[str]
    citations: list[Citation]
    citation_count: int
    """Of all its evidence. `citations` holds the latest."""
    score: float | None = only_when_set()


class Representation(BaseModel):
    peer_id: str
    generated_at: Time
    count: int
    claims: list[Claim]
    truncated: bool | None = only_when_set()


class History(BaseModel):
    id: str
    event: Literal["ADD", "UPDATE", "DELETE"]
    prior_claim: str | None
    successor_claim: str | None
    valid_at: Time
    invalid_at: Time | None
    created_at: Time
    deterministic: bool
    reason: str | None
    actor: str | None
    """The id of the key that made the change. Null for derivation."""


class Correction(BaseModel):
    id: str
    content: str
    event: Literal["UPDATE"] = "UPDATE"
    message: str
    valid_at: Time
    invalid_at: Time | None = None
    deterministic: bool = True
    head_revision: str
    authority: Literal["correction_memory"] = "correction_memory"
    state: State = "current"
    eligibility: Eligibility = "pending_review"


class Withdrawn(BaseModel):
    id: str
    invalid_at: Time
    expired_at: Time
