"""A question about a peer, and the context that answers it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from recite.api.fields import MAX_QUERY_CHARACTERS, Label, Metadata, NotBoolean, Preset, QueryText, only_when_set
from recite.api.json_text import parse
from recite.api.v1.basics import Closed, Time, When
from recite.api.v1.claims import Authority, Citation, State, Support, TopK

ContextStatus = Literal["ready", "partial", "insufficient_evidence", "conflicted", "withheld"]
MaxTokens = Annotated[int, Field(ge=1, le=100_000), NotBoolean]
PROFILE_TOKENS = 400


class Options(Closed):
    max_tokens: MaxTokens = 4000
    as_of: When | None = None
    preset: Preset = "accuracy"


class PeerOptions(Options):
    profile: bool = False
    """Whether the reply also has the peer's profile."""
    exclude_session: Label | None = None
    """A session that the caller has already. Its excerpts are left out, and its writes in progress ignored."""
    sources: Literal["shared"] | None = None
    """Also searches the account's shared sources."""
    source_metadata: Metadata = Field(default={})
    """Keeps only the sources whose metadata has these values."""


class ProfileQuery(BaseModel):
    max_tokens: MaxTokens = PROFILE_TOKENS


class Question(PeerOptions):
    query: QueryText
    session_id: Label | None = None
    top_k: TopK = 10


class ContextQuery(PeerOptions):
    model_config = ConfigDict(extra="ignore")

    q: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_QUERY_CHARACTERS)] = ""

    @field_validator("source_metadata", mode="before")
    @classmethod
    def _from_json(cls, given: Any) -> Any:
        try:
            return parse(given) if isinstance(given, str) else given
        except ValueError:
            raise ValueError('must be a JSON object, such as {"lang": "en"}') from None


class PeerContextQuery(ContextQuery):
    session: Label | None = None


class SessionContextQuery(ContextQuery):
    peer: Label


class Block(BaseModel):
    text: str
    authority: Authority
    state: State
    support_status: Support
    citations: list[Citation]
    claim_id: str | None
    score: float | None
    valid_at: Time
    utc_offset: int = 0
    """In minutes. Add it to `valid_at` for the speaker's day."""
    invalid_at: Time | None = None
    """When a superseded claim stopped being true."""
    role: str | None
    """Of the message that an excerpt comes from."""
    speaker: str | None


class Dispute(BaseModel):
    claim_ids: list[str]
    sides: list[Block]
    more: int = 0
    """How many further sides are left out."""


class ContextMessage(BaseModel):
    role: Literal["user"] = "user"
    content: str


class CitedContext(BaseModel):
    status: ContextStatus
    context: str = ""
    messages: list[ContextMessage] = []
    blocks: list[Block] = []
    citations: list[Citation] = []
    """Those of all the blocks. `context` numbers them from 1 in this order."""
    conflicts: list[Dispute] = []
    warnings: list[str] = []


class MemoryContext(CitedContext):
    profile: CitedContext | None = only_when_set()
