"""The records of /v1: labels, what was said, and the claims that rest on it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from recite.api.fields import (
    MASKING_GROWTH,
    MAX_TEXT_BYTES,
    Label,
    Name,
    StoredContent,
    StoredMetadata,
    StoredText,
    only_when_set,
)
from recite.api.transfer.basics import Actor, AnyDate, BadRecord, Count, Moment, Order, Strict, Uuid
from recite.api.v1.claims import MAX_REASON_CHARACTERS, State
from recite.api.v1.messages import MAX_MESSAGES
from recite.api.v1.new_message import Role
from recite.domain.mentions import Verdict

BLANK = "*"
"""An import writes it over each character of a credential."""

ClaimId = Annotated[str, Field(pattern=r"^mem_[0-9a-f]{24}$")]
MessageId = Annotated[str, Field(pattern=r"^msg_[0-9a-f]{24}$")]
Offset = Annotated[int, Field(ge=0, le=MASKING_GROWTH * MAX_TEXT_BYTES)]
Revision = Annotated[str, Field(pattern=r"^rev_[0-9a-f]{24}$")]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Word = Annotated[str, Field(min_length=1, max_length=64)]
Remark = Annotated[str, Field(min_length=1, max_length=MAX_REASON_CHARACTERS)]
UtcOffset = Annotated[int, Field(gt=-86400, lt=86400)]
MAX_STORED = 2 * MAX_MESSAGES
"""A turn with both tool results and text is stored as two messages."""
Position = Annotated[int, Field(ge=0, lt=MAX_STORED)]


class LabelRecord(Strict):
    kind: Literal["peer", "session"]
    id: Label
    metadata: StoredMetadata = Field(default={})
    created_at: Moment


class SeatRecord(Strict):
    """A peer's place in a session, where its writes do not tell all of it."""

    kind: Literal["seat"] = "seat"
    peer_id: Label
    session_id: Label
    joined_at: Moment | None = None
    """Set if the peer came in by its own key, with `metadata`."""
    metadata: StoredMetadata = Field(default={})


class WriteRecord(Strict):
    kind: Literal["write"] = "write"
    peer_id: Label
    event_id: Uuid
    session_id: Label
    agent_id: Label | None = None
    infer: bool = True
    said_at: Moment
    utc_offset: UtcOffset = 0
    written: Order
    size: Annotated[int, Field(ge=0, le=MAX_STORED)]
    metadata: StoredMetadata = Field(default={})
    source_ids: list[Uuid] = Field(default=[], max_length=100)
    quarantine: Remark | None = None
    dates: Annotated[list[Moment], Field(max_length=MAX_STORED)] | None = only_when_set()
    """Of each message, where they differ."""
    replaces: Annotated[list[ClaimId], Field(max_length=100)] | None = only_when_set()

    @model_validator(mode="after")
    def _dates_each_message(self) -> Self:
        if self.dates and (len(self.dates), min(self.dates)) != (self.size, self.said_at):
            raise ValueError("must have one date for each message, with said_at as the earliest")
        return self

    def date_of(self, position: int) -> int:
        return self.dates[position] if self.dates else self.said_at


class MessageRecord(Strict):
    kind: Literal["message"] = "message"
    peer_id: Label
    event_id: Uuid
    position: Position
    id: MessageId
    role: Role
    name: Name | None = None
    content: StoredContent
    claim_id: ClaimId | None = None
    utc_offset: UtcOffset | None = Field(default=None, exclude_if=lambda value: value is None)
    """Where it is not its write's."""
    id_hash: Hash | None = only_when_set()
    """Of the caller's own id for it."""


class Spot(Strict):
    """Where a statement was made: in a message, or in a correction."""

    origin: Annotated[str, Field(pattern=r"^(msg|rev)_[0-9a-f]{24}$")]
    start: Offset
    number: Count | None = None
    """Tells apart a language model's statements that start at one place."""

    @property
    def in_message(self) -> bool:
        return self.origin.startswith("msg")


class Stretch(Strict):
    message_id: MessageId
    start: Offset
    end: Offset


class Comparison(Strict):
    earlier: Spot
    verdict: Verdict


class Evidence(Strict):
    at: Spot
    text: StoredContent
    content: StoredContent | None = None
    event_id: Uuid | Revision
    position: Position = 0
    session_id: Label | None = None
    agent_id: Label | None = None
    speaker: Name | None = None
    said_at: Moment
    utc_offset: UtcOffset = 0
    happened_at: AnyDate | None = None
    authority: Literal["derived_memory", "stated_memory", "correction_memory"]
    group: Hash
    identity: Hash
    value: list[Word] = Field(default=[], max_length=1000)
    negated: bool = False
    categories: list[Word] = Field(default=[], max_length=32)
    metadata: StoredMetadata = Field(default={})
    metadata_of: Uuid | None = None
    """The event whose write holds its metadata."""
    deterministic: bool = True
    compared: bool = False
    comparisons: list[Comparison] = Field(default=[], max_length=1000)
    carried: list[Stretch] = Field(default=[], max_length=100)
    """Where the words that `content` carries were said."""
    place: Offset | None = None
    """A correction's: where the words that it corrects start."""
    void: bool = False

    @model_validator(mode="after")
    def _is_cited_or_a_correction(self) -> Self:
        if self.at.in_message == (self.authority == "correction_memory"):
            raise ValueError("must come from a message, unless it is a correction")
        if not self.at.in_message and (self.at.start or self.content):
            raise ValueError("must cite its own text, since it is a correction")
        return self


class ClaimRecord(Strict):
    kind: Literal["claim"] = "claim"
    peer_id: Label
    id: ClaimId
    content: StoredContent
    state: State
    invalid_at: Moment | None = None
    unreviewed: bool = False
    frozen: bool = False
    earlier_wording_of: ClaimId | None = None
    created_at: Moment
    updated_at: Moment
    revision: Revision
    changes: Count
    evidence: Evidence
    """That whose words it has. The rest follows in records of its own, since there can be any amount."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        retired = self.state in ("superseded", "withdrawn")
        if self.content != (self.evidence.content or self.evidence.text):
            raise ValueError("must have the words of its evidence")
        if retired != (self.invalid_at is not None):
            raise ValueError("must have invalid_at when it is superseded or withdrawn, and only then")
        if not retired if self.frozen else self.state == "withdrawn" or self.earlier_wording_of:
            raise ValueError("must be frozen when a person retired it, and only then")
        return self


class EvidenceRecord(Strict):
    kind: Literal["evidence"] = "evidence"
    peer_id: Label
    claim_id: ClaimId
    evidence: Evidence


class EchoRecord(Strict):
    """A stretch of a message that repeats a claim's evidence."""

    kind: Literal["echo"] = "echo"
    peer_id: Label
    of: Spot
    message_id: MessageId
    start: Offset
    end: Offset
    session: Hash


class ClaimChangeRecord(Strict):
    kind: Literal["claim_change"] = "claim_change"
    peer_id: Label
    claim_id: ClaimId
    number: Count
    revision: Revision
    event: Literal["ADD", "UPDATE", "DELETE"]
    prior_claim: StoredText | None = None
    successor_claim: StoredText | None = None
    prior_basis: Spot | None = None
    successor_basis: Spot | None = None
    valid_at: AnyDate
    invalid_at: Moment | None = None
    created_at: Moment
    deterministic: bool = True
    reason: Annotated[str, Field(max_length=MASKING_GROWTH * MAX_REASON_CHARACTERS)] | None = None
    actor: Actor | None = only_when_set()

    @model_validator(mode="after")
    def _says_whose_words_it_quotes(self) -> Self:
        # Erasure finds the words by their basis.
        if (self.prior_claim and not self.prior_basis) or (self.successor_claim and not self.successor_basis):
            raise ValueError("must give the basis of each wording")
        return self


class Reason(Strict):
    code: Word
    message: Remark
    retryable: bool


class EventRecord(Strict):
    """It follows the peer's claims and makes its write searchable, so withdrawn words are never served meanwhile."""

    kind: Literal["event"] = "event"
    peer_id: Label
    event_id: Uuid
    status: Literal["queued", "succeeded", "failed", "quarantined"]
    created_at: Moment
    claim_ids: list[ClaimId] = Field(default=[], max_length=5000)
    warnings: list[Annotated[str, Field(max_length=250)]] = Field(default=[], max_length=210)
    failure: Reason | None = None
    linked: bool = False
    """Whether the echoes in its messages have records. Export version 1 has none."""


def is_blanked(stored: str, original: str) -> bool:
    """Whether they are equal, but for any credentials that an import overwrote."""
    pairs = zip(stored, original, strict=False)
    return stored == original or (len(stored) == len(original) and all(a in (b, BLANK) for a, b in pairs))


def check_citation(
    record: ClaimRecord | EvidenceRecord, write: WriteRecord | None, message: MessageRecord | None
) -> None:
    """`write` and `message` are those at the evidence's event and position."""
    cited = record.evidence
    if write is None or message is None or message.id != cited.at.origin:
        raise BadRecord(record, f"It cites {cited.at.origin}, which is not among this peer's messages before it.")
    if not is_blanked(message.content[cited.at.start : cited.at.start + len(cited.text)], cited.text):
        raise BadRecord(record, f"Its evidence is not the text of {message.id} at offset {cited.at.start}.")
    where = (write.session_id, write.agent_id, message.name, write.date_of(message.position))
    if (cited.session_id, cited.agent_id, cited.speaker, cited.said_at) != where:
        raise BadRecord(record, f"Its evidence has another session, agent, speaker or date than {message.id}.")
    if write.quarantine or message.role != "user":
        raise BadRecord(record, f"It cites {message.id}, which is quarantined or not the user's.")
