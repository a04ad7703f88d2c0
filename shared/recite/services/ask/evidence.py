"""Reads chosen claims and excerpts into cited blocks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from recite.api.v1.context import Block, Dispute
from recite.search.top import top
from recite.services.ask.disputes import MAX_SIDES, sides_of
from recite.services.ask.shortlist import Corpus, Quote
from recite.services.memory.citing import cite, served_claims
from recite.services.memory.excerpts import Censor, Excerpt
from recite.services.memory.scope import Scope
from recite.services.memory.view import Memory
from recite.store.memory_items import PassageItem

CITATIONS_A_BLOCK = 10


@dataclass
class Evidence:
    blocks: list[Block] = field(default_factory=list)
    corpora: list[int] = field(default_factory=list)
    """Which corpus each block came from."""
    essential: int = 0
    """How many of the leading blocks a budget must not cut."""
    answers: bool = True
    doubted: bool = False
    """Whether the reader was unsure of a change between the first claims."""
    conflicts: list[Dispute] = field(default_factory=list)
    best_is_disputed: bool = False
    withheld: bool = False
    unreviewed: set[str] = field(default_factory=set)


class Pick(NamedTuple):
    corpus: int
    score: float | None
    claim_id: str | None = None
    quote: Quote | None = None

    @property
    def key(self) -> object:
        """The same words from the same speaker are shown once."""
        return self.claim_id or (
            self.quote and (self.quote[0].role, self.quote[0].speaker, self.quote[0].source_label, self.quote[1].text)
        )


def current_claims(memory: Memory, scope: Scope, most: int) -> Evidence:
    view = memory.view
    slots = np.flatnonzero(scope.claim_mask(view))
    facts = view.claim_facts.values[slots]
    latest = slots[top(most, facts["since"], facts["origin"], facts["start"])]
    evidence = assemble([(memory, scope)], [Pick(0, None, view.claim_ids[slot]) for slot in latest])
    evidence.essential = len(evidence.blocks) + len(slots) - len(latest)
    evidence.best_is_disputed = bool(evidence.conflicts) and not evidence.blocks
    evidence.withheld = bool((scope.passage_mask(view) & view.passage_facts.values["held"]).any())
    return evidence


def opening(corpora: Sequence[Corpus], most: int) -> Evidence:
    """The first passages of the sources in scope, for a read without a query."""
    picks, total = [], 0
    for corpus, (memory, scope) in enumerate(corpora):
        view, facts = memory.view, memory.view.passage_facts.values
        slots = np.flatnonzero(scope.passage_mask(view) & ~facts["held"])
        first = slots[top(most, -facts["start"][slots], facts["origin"][slots])]
        censor = Censor(view, scope)
        passages = memory.fetch(PassageItem, (view.passage_keys[slot] for slot in first)).values()
        picks += [(each.start, Pick(corpus, None, quote=(each, censor.excerpt(each)))) for each in passages]
        total += len(slots)
    evidence = assemble(corpora, [pick for _, pick in sorted(picks, key=lambda each: each[0])[:most]])
    evidence.essential = total
    return evidence


def assemble(corpora: Sequence[Corpus], picks: list[Pick]) -> Evidence:
    """Read what was picked. A disputed claim becomes a conflict, with its rivals, and never a block."""
    evidence = Evidence()
    blocks: dict[str, Block] = {}
    for corpus, (memory, scope) in enumerate(corpora):
        names = [pick.claim_id for pick in picks if pick.claim_id and pick.corpus == corpus]
        disputed: set[str] = set()
        for name in names:
            if name not in disputed and (sides := sides_of(memory.view, scope, name)):
                disputed.update(sides)
                # A rival is shown even when it was said in another session.
                shown = _claim_blocks(memory, sides[:MAX_SIDES], Scope(as_of=scope.as_of), evidence, disputed=True)
                ids = [side.claim_id or "" for side in shown.values()]
                evidence.conflicts.append(Dispute(claim_ids=ids, sides=[*shown.values()], more=len(sides) - len(ids)))
        evidence.best_is_disputed |= any(pick.claim_id in disputed for pick in picks[:1])
        undisputed = [name for name in names if name not in disputed]
        blocks |= _claim_blocks(memory, undisputed, scope, evidence, disputed=False)
    for pick in picks:
        if pick.quote:
            evidence.blocks.append(_excerpt_block(*pick.quote, pick.score))
        elif pick.claim_id in blocks:
            evidence.blocks.append(blocks[pick.claim_id].model_copy(update={"score": pick.score}))
    evidence.corpora = [pick.corpus for pick in picks if pick.quote or pick.claim_id in blocks]
    return evidence


def _claim_blocks(
    memory: Memory, claim_ids: list[str], scope: Scope, evidence: Evidence, *, disputed: bool
) -> dict[str, Block]:
    blocks = {}
    for name, claim in served_claims(memory, claim_ids, scope, CITATIONS_A_BLOCK):
        claim.state = "disputed" if disputed else claim.state
        blocks[name] = Block(**dict(claim), text=claim.content, claim_id=claim.id, role=None)
        if claim.eligibility == "pending_review" and not disputed:
            evidence.unreviewed.add(claim.id)
    return blocks


def _excerpt_block(passage: PassageItem, excerpt: Excerpt, score: float | None) -> Block:
    return Block(
        text=excerpt.text,
        authority="source_evidence" if passage.source_label else "message_evidence",
        state="current",
        support_status="supported",
        citations=[cite(passage, span) for span in excerpt.spans],
        claim_id=None,
        score=score,
        valid_at=passage.said_at,
        utc_offset=passage.utc_offset // 60,
        role=None if passage.source_label else passage.role,
        speaker=passage.speaker,
    )
