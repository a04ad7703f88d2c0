"""The twins of the /v1 routes for messages, context and claims."""

from typing import Annotated
from uuid import UUID

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, StringConstraints

from recite.api.fields import MAX_QUERY_CHARACTERS, Label, Name
from recite.api.v1.basics import Page
from recite.api.v1.claims import Claim, ClaimListing, Correction, History, NewWording, Withdrawal, Withdrawn
from recite.api.v1.context import MemoryContext, PeerOptions, Question
from recite.api.v1.messages import Event, NewMessages, Receipt
from recite.domain.access import Caller
from recite.services.ask import context
from recite.services.claims import changes
from recite.services.claims import reading as claims
from recite.services.messages import accept, events
from recite.services.runtime import Runtime
from recite_functions.mcp.tool import Run, Tool, body_of


class AddMessages(NewMessages):
    session_id: Label


class GetEvent(BaseModel):
    event_id: UUID = Field(validation_alias=AliasChoices("event_id", "id"))


class Ask(Question):
    peer_id: Label


class GetContext(PeerOptions):
    """Its twin takes a query string, and so ignores what it does not know."""

    model_config = ConfigDict(extra="ignore")

    query: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_QUERY_CHARACTERS)] = Field(
        default="", validation_alias=AliasChoices("query", "q")
    )
    peer_id: Label = Field(validation_alias=AliasChoices("peer_id", "peer"))
    session_id: Label | None = Field(default=None, validation_alias=AliasChoices("session_id", "session"))


class OneClaim(BaseModel):
    claim_id: Name = Field(validation_alias=AliasChoices("claim_id", "id"))


class CorrectClaim(NewWording, OneClaim):
    pass


class WithdrawClaim(Withdrawal, OneClaim):
    pass


class ClaimWithHistory(Claim):
    history: list[History]


def add_messages(runtime: Runtime, caller: Caller, asked: AddMessages) -> Receipt:
    """Record turns of a conversation in a peer's memory. Call it after each turn that may matter later, with the words
    as they were said. Claims are derived in the background: to use them at once, call get_event with the event_id
    until its status is succeeded."""
    return accept.add_messages(runtime, caller, asked.session_id, body_of(NewMessages, asked))


def get_event(runtime: Runtime, caller: Caller, asked: GetEvent) -> Event:
    """Check on add_messages or ingest_source. While the status is queued or running, wait a moment and call again.
    After succeeded, every read sees the result. After failed or quarantined, `error` says why, and a person must retry
    or release the event."""
    return events.get_event(runtime, caller, str(asked.event_id))


def ask(runtime: Runtime, caller: Caller, asked: Ask) -> MemoryContext:
    """Find cited evidence for a question about a peer, from their messages, claims and attached sources. Call it before
    you answer anything that depends on the past. Read `status` first. ready: answer from the evidence. partial: it may
    be incomplete, so read `warnings`. conflicted: give both sides from `conflicts`. insufficient_evidence or withheld:
    say that you do not know."""
    return context.get_context(runtime, caller, asked.peer_id, asked, asked.query, asked.session_id, asked.top_k)


def get_context(runtime: Runtime, caller: Caller, asked: GetContext) -> MemoryContext:
    """Get what is currently known about a peer, as cited text within a token budget. Call it at the start of a
    conversation; `query` narrows it to a topic. Use the text only when `status` is ready or partial. For one specific
    question, use ask."""
    return context.get_context(runtime, caller, asked.peer_id, asked, asked.query, asked.session_id)


def list_claims(runtime: Runtime, caller: Caller, asked: ClaimListing) -> Page[Claim]:
    """List the claims held about a peer, latest first, with their citations. Use it to show what is remembered, or to
    find the id and head_revision of a claim to correct or withdraw."""
    return claims.list_claims(runtime, caller, asked)


def get_claim(runtime: Runtime, caller: Caller, asked: OneClaim) -> ClaimWithHistory:
    """Read one claim in any state, with its citations, its head_revision and its `history`, oldest first. Use it to
    explain where a belief came from, and before you change a claim."""
    claim = claims.get_claim(runtime, caller, asked.claim_id)
    return ClaimWithHistory(**vars(claim), history=claims.claim_history(runtime, caller, asked.claim_id))


def correct_claim(runtime: Runtime, caller: Caller, asked: CorrectClaim) -> Correction:
    """Replace a claim's words with `content`, when the user says that it was recorded wrongly. The old words stay only
    in its history, and the new ones carry a warning until a person approves them. If the fact itself has changed, use
    add_messages."""
    return changes.correct_claim(runtime, caller, asked.claim_id, body_of(NewWording, asked))


def withdraw_claim(runtime: Runtime, caller: Caller, asked: WithdrawClaim) -> Withdrawn:
    """Stop a claim from ever being served again, when the user says that it is false or should be forgotten. This
    cannot be undone. Withdrawing one side of a dispute makes the other current. The original message is not erased."""
    return changes.withdraw_claim(runtime, caller, asked.claim_id, body_of(Withdrawal, asked))


TOOLS: list[Tool[Run]] = [
    Tool(add_messages, "Record messages", idempotent=False),
    Tool(get_event, "Check an event", read_only=True),
    Tool(ask, "Ask about a peer", read_only=True),
    Tool(get_context, "Get a peer's context", read_only=True),
    Tool(list_claims, "List claims", read_only=True),
    Tool(get_claim, "Read a claim and its history", read_only=True),
    Tool(correct_claim, "Correct a claim", destructive=True),
    Tool(withdraw_claim, "Withdraw a claim", destructive=True),
]
