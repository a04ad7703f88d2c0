"""Reshapes a MemoryContext for a query's reply. An answer only quotes, so it can say nothing that is not cited."""

from collections.abc import Sequence
from itertools import count

from recite.api.v1.context import Block, ContextStatus, Dispute, MemoryContext
from recite.api.v1.query_replies import (
    Answer,
    ClassicAnswer,
    ClassicCitation,
    ClassicHit,
    Conflict,
    EvidenceUnit,
    Fragment,
    Gap,
    PackedContext,
    Proposition,
    QueryCitation,
)
from recite.services.ask.packing import estimate_tokens

GAPS: dict[ContextStatus, str] = {
    "insufficient_evidence": "Nothing relevant was found.",
    "conflicted": "The best evidence is disputed.",
    "withheld": "All the relevant evidence is in quarantine.",
}
ONLY_QUOTES = "The answer quotes the best evidence, and does not verify it."


class Footnotes:
    """Numbers citations in the order in which blocks are given, as the packed context does."""

    def __init__(self) -> None:
        self.citations: list[QueryCitation] = []

    def evidence(self, block: Block) -> EvidenceUnit:
        handles = self._handles(block)
        return EvidenceUnit(
            **dict(block),
            citation_handle=handles[0],
            citation_handles=handles,
            source_label=block.citations[0].source_label,
            support=block.support_status,
        )

    def conflict(self, dispute: Dispute) -> Conflict:
        handles = [handle for side in dispute.sides for handle in self._handles(side)]
        return Conflict(citation_handles=handles, claim_ids=dispute.claim_ids, more=dispute.more)

    def answer(self, status: ContextStatus, units: Sequence[EvidenceUnit]) -> Answer:
        handles = {handle for unit in units for handle in unit.citation_handles}
        quoted: dict[str, list[QueryCitation]] = {}
        for citation in self.citations:
            if citation.citation_handle in handles:
                quoted.setdefault(citation.excerpt, []).append(citation)
        lines = [_line(text, [each.display_ordinal for each in cited]) for text, cited in quoted.items()]
        propositions = [
            Proposition(text=text, support=cited[0].support, citation_handles=[each.citation_handle for each in cited])
            for text, cited in quoted.items()
        ]
        return Answer(disposition=status, text="\n".join(lines), propositions=propositions)

    def _handles(self, block: Block) -> list[str]:
        added = [
            QueryCitation(**dict(citation), support=block.support_status, citation_handle=f"c{n}", display_ordinal=n)
            for n, citation in enumerate(block.citations, len(self.citations) + 1)
        ]
        self.citations += added
        return [citation.citation_handle for citation in added]


def packed_context(found: MemoryContext) -> PackedContext:
    fragments = [
        Fragment(kind=block.authority, text=block.text, source_label=block.citations[0].source_label)
        for block in found.blocks
    ]
    return PackedContext(text=found.context, token_estimate=estimate_tokens(found.context), fragments=fragments)


def gaps(status: ContextStatus) -> list[Gap]:
    return [Gap(code=status, description=GAPS[status])] if status in GAPS else []


def classic_hits(blocks: Sequence[Block], most_citations: int) -> list[ClassicHit]:
    numbers = count(1)
    return [
        ClassicHit(
            rank=rank,
            title=block.citations[0].source_label,
            snippet=block.text,
            evidence=[
                ClassicCitation(**dict(citation), support=block.support_status, citation_id=next(numbers))
                for citation in block.citations[:most_citations]
            ],
            authority=block.authority,
            support_status=block.support_status,
        )
        for rank, block in enumerate(blocks, 1)
    ]


def classic_answer(status: ContextStatus, hits: Sequence[ClassicHit]) -> ClassicAnswer:
    """This generation's best status is `partial`."""
    citations = [citation for hit in hits for citation in hit.evidence]
    return ClassicAnswer(
        status="partial" if citations else "insufficient_evidence",
        text="\n".join(_line(citation.excerpt, [citation.citation_id]) for citation in citations),
        citations=citations,
        limitations=[GAPS.get(status, ONLY_QUOTES)],
    )


def _line(excerpt: str, numbers: Sequence[int]) -> str:
    return f"{excerpt} {''.join(f'[{number}]' for number in numbers)}"
