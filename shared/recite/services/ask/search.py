"""The steps of an ask, in order."""

import math
from collections.abc import Sequence

from recite.api.fields import Preset
from recite.services.ask.evidence import Evidence, Pick, assemble
from recite.services.ask.ordering import MAX_RERANKED, latest_first, reranked, telling_first, worth_showing
from recite.services.ask.shortlist import Corpus, Hit, Shortlist
from recite.services.ask.verdicts import answers, any_related
from recite.services.runtime import Runtime

# Some turns are censored away, or repeat a claim.
SPARE_HITS = 5
SCORE_SCALE = 5
CLAIM_FIRST_SHARE = 0.9
SECOND_BLOCK_SHARE = 0.5


def search(
    runtime: Runtime, corpora: Sequence[Corpus], query: str, top_k: int, preset: Preset, peer_id: str | None = None
) -> Evidence:
    """Searches one or more memories as one. A query that names `peer_id` is taken to ask about the writer."""
    # 1. Take the question apart, and find the turns that match it best.
    shortlist = Shortlist(runtime, corpora, query, peer_id)
    hits = shortlist.hits(max(top_k + SPARE_HITS, MAX_RERANKED))
    # 2. Let the reranker read them.
    if hits and preset == "accuracy" and runtime.reranker:
        hits = reranked(runtime.reranker, shortlist.question, hits)
    # 3. Drop what is unrelated, and put the rest in order.
    hits = hits if any_related(shortlist.question, hits, shortlist.size) else []
    shown = latest_first(shortlist.question, worth_showing(telling_first(hits), shortlist.size))
    # 4. Read the chosen claims and excerpts with their citations.
    evidence = assemble(corpora, _picks(shown)[:top_k])
    # 5. Judge whether they answer the question.
    evidence.answers = answers(shortlist.question, hits, shortlist.size)
    evidence.essential = max(1, sum((block.score or 0) > SECOND_BLOCK_SHARE for block in evidence.blocks))
    evidence.withheld = shortlist.withheld
    return evidence


def _picks(hits: list[Hit]) -> list[Pick]:
    """A turn gives its claim where that is what matched, and otherwise its excerpt. The other comes further down."""
    picks = []
    for hit in hits:
        score = math.exp((hit.score - hits[0].score) / SCORE_SCALE)
        quoted = hit.quote is not None and hit.quote[1].adds_to_claims
        best = max(hit.claims.values(), default=0)
        claim_first = not quoted or best >= CLAIM_FIRST_SHARE
        for name, share in hit.claims.items():
            weight = (share / best if best else 1) * (1 if claim_first else SECOND_BLOCK_SHARE)
            picks.append(Pick(hit.corpus, score * weight, name))
        if quoted:
            picks.append(Pick(hit.corpus, score * (SECOND_BLOCK_SHARE if claim_first else 1), quote=hit.quote))
    distinct: dict[object, Pick] = {}
    for pick in sorted(picks, key=lambda pick: -(pick.score or 0)):
        distinct.setdefault(pick.claim_id or len(distinct), pick)
    return list(distinct.values())
