"""Reads claims with the evidence that they cite."""

from collections.abc import Iterator, Sequence

from recite.api.v1.claims import Citation, Claim
from recite.domain.candidates import Span
from recite.services.memory.excerpts import Censor
from recite.services.memory.scope import Scope
from recite.services.memory.view import Memory
from recite.store.inbox_items import find_writes
from recite.store.memory_items import CLAIM, ClaimItem, MentionItem, PassageItem, Quote
from recite.store.source_items import PUBLISHED, PublishedItem

CLAIMS_A_READ = 100
MAX_CITATIONS = 100


def cite(quote: Quote, span: Span | None = None) -> Citation:
    """Cite a quote, or a span of it. A correction has no message, and cites its own text."""
    start, end = span or (0, len(quote.text))
    source, page = (quote.source_label, quote.page) if isinstance(quote, PassageItem) else (None, None)
    return Citation(
        excerpt=quote.text[start:end],
        source_label=source or (f"session:{quote.session_id}" if quote.message_id else "correction"),
        char_offset_start=quote.start + start,
        char_offset_end=quote.start + end,
        message_id=quote.message_id,
        session_id=None if source else quote.session_id,
        source_id=quote.session_id if source else None,
        said_at=quote.said_at,
        utc_offset=quote.utc_offset // 60,
        filename=None if source is None or source.lower().startswith(("http://", "https://")) else source,
        page=page,
    )


def add_source_metadata(library: Memory, citations: Sequence[Citation]) -> None:
    """Reads nothing for sources that have none."""
    keys = (PUBLISHED + each.source_id for each in citations if each.source_id)
    described = (key for key in keys if library.view.catalogue.published[key.removeprefix(PUBLISHED)].tags)
    items = library.fetch(PublishedItem, described)
    for citation in citations:
        item = items.get(f"{PUBLISHED}{citation.source_id}")
        citation.metadata = item.metadata if item else {}


def load_claims(
    memory: Memory, claim_ids: Sequence[str], scope: Scope, most_citations: int = MAX_CITATIONS
) -> Iterator[Claim]:
    """Read lazily, so a reply that fills up early does not read the rest."""
    censor = Censor(memory.view, scope)
    for start in range(0, len(claim_ids), CLAIMS_A_READ):
        evidence = {name: scope.evidence(memory.view, name) for name in claim_ids[start : start + CLAIMS_A_READ]}
        cited = {name: [each.key for each in mentions[-most_citations:]] for name, mentions in evidence.items()}
        items = memory.fetch(ClaimItem, (CLAIM + name for name in evidence))
        quotes = memory.fetch(MentionItem, (key for keys in cited.values() for key in keys))
        # A write is missing only while its session is being erased.
        holders = (item.metadata_of for item in items.values())
        writes = find_writes(memory.table, memory.namespace, filter(None, holders))
        metadata = {write.event_id: write.metadata for write in writes}
        for item in items.values():
            item.content, item.metadata = censor.content(item), metadata.get(item.metadata_of or "", item.metadata)
            yield _present(item, [cite(quotes[key]) for key in cited[item.id]], len(evidence[item.id]))


def served_claims(
    memory: Memory, claim_ids: Sequence[str], scope: Scope, most_citations: int = MAX_CITATIONS
) -> Iterator[tuple[str, Claim]]:
    """Claims as evidence, by the ids asked for. Citations are censored, and a claim left with none is not served."""
    censor = Censor(memory.view, scope)
    for name, claim in zip(claim_ids, load_claims(memory, claim_ids, scope, most_citations), strict=True):
        claim.citations = censor.citations(name, claim)
        if claim.citations:
            yield name, claim


def _present(item: ClaimItem, citations: list[Citation], citation_count: int) -> Claim:
    standing = item.state in ("current", "disputed")
    in_question = item.unreviewed or item.state == "disputed"
    fields = item.fields
    fields |= {"id": item.earlier_wording_of or item.id, "utc_offset": item.utc_offset // 60}
    return Claim(
        **fields,
        eligibility="ineligible" if not standing else "pending_review" if in_question else "eligible",
        support_status="user_asserted" if item.authority == "correction_memory" else "supported",
        head_revision=item.revision,
        citations=citations,
        citation_count=citation_count,
    )
