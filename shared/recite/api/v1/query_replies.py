"""The replies to a query, in the names that Marrow's clients read."""

from typing import Any, Literal

from pydantic import Field

from recite.api.fields import Preset, only_when_set
from recite.api.v1.basics import Time
from recite.api.v1.camel import CamelReply
from recite.api.v1.claims import Authority, Support
from recite.api.v1.context import ContextStatus
from recite.api.v1.query import Mode


class CitedSpan(CamelReply):
    """`text[charOffsetStart:charOffsetEnd] == excerpt`, in code points of the message or of the source's text."""

    excerpt: str
    source_label: str
    support: Support
    char_offset_start: int
    char_offset_end: int
    message_id: str | None
    session_id: str | None
    source_id: str | None
    said_at: Time
    utc_offset: int = 0
    """The speaker's, in minutes."""
    filename: str | None = only_when_set()
    page: int | None = only_when_set()
    metadata: dict[str, Any] | None = Field(default=None, exclude_if=lambda value: value is None)


class ClassicCitation(CitedSpan):
    citation_id: int


class ClassicAnswer(CamelReply):
    status: Literal["partial", "insufficient_evidence"]
    text: str
    citations: list[ClassicCitation]
    limitations: list[str]


class ClassicHit(CamelReply):
    rank: int
    title: str
    snippet: str
    evidence: list[ClassicCitation]
    authority: Authority
    support_status: Support


class ClassicResult(CamelReply):
    schema_version: Literal["marrow-evidence-query-v2"] = "marrow-evidence-query-v2"
    generated_at: Time
    query: str
    answer: ClassicAnswer
    results: list[ClassicHit]
    warnings: list[str]


class QueryCitation(CitedSpan):
    citation_handle: str
    display_ordinal: int
    """Its number in the text of the context and of the answer."""


class EvidenceUnit(CamelReply):
    citation_handle: str
    citation_handles: list[str]
    text: str
    source_label: str
    support: Support
    authority: Authority
    claim_id: str | None
    score: float | None
    valid_at: Time
    role: str | None
    speaker: str | None


class Fragment(CamelReply):
    kind: Authority
    text: str
    citable: bool = True
    prompt_eligible: bool = True
    source_label: str


class PackedContext(CamelReply):
    text: str
    token_estimate: int
    fragments: list[Fragment]


class Proposition(CamelReply):
    text: str
    support: Support
    citation_handles: list[str]


class Answer(CamelReply):
    disposition: ContextStatus
    text: str
    propositions: list[Proposition]


class Gap(CamelReply):
    code: ContextStatus
    description: str
    required: bool = True


class Conflict(CamelReply):
    code: Literal["disputed_claims"] = "disputed_claims"
    description: str = "These statements contradict each other, and none is the later."
    citation_handles: list[str]
    claim_ids: list[str]
    more: int = 0
    """How many further sides are left out."""


class Usage(CamelReply):
    """No language model takes part in a query, so it spends no tokens."""

    elapsed_ms: int
    context_characters: int
    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0
    provider_calls: int = 0


class Operation(CamelReply):
    id: str
    state: Literal["succeeded"] = "succeeded"
    usage: Usage


class QueryResult(CamelReply):
    schema_version: Literal["marrow-query-result-v1"] = "marrow-query-result-v1"
    preset_contract_version: Literal["marrow-query-presets-v1"] = "marrow-query-presets-v1"
    requested_preset: Preset
    resolved_preset: Preset
    generated_at: Time
    query: str
    mode: Mode
    coverage: ContextStatus
    execution: Literal["complete"] = "complete"
    stop_reason: Literal["search_complete", "token_budget"]
    answer: Answer | None
    evidence: list[EvidenceUnit]
    context: PackedContext | None
    citations: list[QueryCitation]
    limitations: list[str]
    gaps: list[Gap]
    conflicts: list[Conflict]
    operation: Operation
