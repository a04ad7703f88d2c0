"""The two replies of `/v1/query`."""

from datetime import datetime
from typing import Any

from recite_client.replies.base import CamelReply, ContextStatus, Reply


class _Cited(CamelReply):
    excerpt: str
    source_label: str
    support: str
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


class ClassicCitation(_Cited):
    citation_id: int


class ClassicAnswer(Reply):
    status: str
    text: str
    citations: list[ClassicCitation]
    limitations: list[str]


class ClassicHit(CamelReply):
    rank: int
    title: str
    snippet: str
    evidence: list[ClassicCitation]
    authority: str
    support_status: str


class ClassicResult(CamelReply):
    schema_version: str = "marrow-evidence-query-v2"
    generated_at: datetime
    query: str
    answer: ClassicAnswer
    results: list[ClassicHit]
    warnings: list[str]


class QueryCitation(_Cited):
    citation_handle: str
    display_ordinal: int


class Proposition(CamelReply):
    text: str
    support: str
    citation_handles: list[str]


class Answer(Reply):
    disposition: ContextStatus
    text: str
    propositions: list[Proposition]


class EvidenceUnit(CamelReply):
    citation_handle: str
    citation_handles: list[str]
    text: str
    source_label: str
    support: str
    authority: str
    claim_id: str | None = None
    score: float | None = None
    valid_at: datetime
    role: str | None = None
    speaker: str | None = None


class Fragment(CamelReply):
    kind: str
    text: str
    citable: bool = True
    prompt_eligible: bool = True
    source_label: str


class PackedContext(CamelReply):
    text: str
    token_estimate: int
    fragments: list[Fragment]


class Gap(Reply):
    code: ContextStatus
    description: str
    required: bool = True


class Conflict(CamelReply):
    code: str = "disputed_claims"
    description: str = "These statements contradict each other, and none is the later."
    citation_handles: list[str]
    claim_ids: list[str]
    more: int = 0


class Usage(CamelReply):
    elapsed_ms: int
    context_characters: int
    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0
    provider_calls: int = 0


class Operation(Reply):
    id: str
    state: str = "succeeded"
    usage: Usage


class QueryResult(CamelReply):
    schema_version: str = "marrow-query-result-v1"
    preset_contract_version: str = "marrow-query-presets-v1"
    requested_preset: str
    resolved_preset: str
    generated_at: datetime
    query: str
    mode: str
    coverage: ContextStatus
    execution: str = "complete"
    stop_reason: str
    answer: Answer | None = None
    evidence: list[EvidenceUnit]
    context: PackedContext | None = None
    citations: list[QueryCitation]
    limitations: list[str]
    gaps: list[Gap]
    conflicts: list[Conflict]
    operation: Operation
