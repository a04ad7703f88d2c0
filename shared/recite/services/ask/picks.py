"""Turns matching turns into the claims and excerpts that could be served, in order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from recite.providers.reranker import Reranker
from recite.search.relevance import SURE_COSINE
from recite.services.ask.evidence import Pick
from recite.services.ask.shortlist import LONG_HISTORY, Hit
from recite.services.memory.view import searched_text
from recite.services.reranking import reranked

CLAIM_FIRST_SHARE = 0.9
SECOND_BLOCK_SHARE = 0.5
FAINTEST_SHARE = 0.1
REPEAT_SHARE = 0.6
NOISE_MARGIN = 0.1
# The reranker's time goes with the length of what it reads, and it reads the question again with each text.
RERANKED_CHARACTERS, RERANKED_LENGTH = 700, 250


def picks_of(hits: Sequence[Hit]) -> list[tuple[Pick, Hit]]:
    """A turn gives its claim where that is what matched, and otherwise its excerpt. The other comes further down."""
    picks = []
    for hit in hits:
        quoted = hit.quote is not None and hit.quote[1].adds_to_claims
        best = max(hit.claims.values(), default=0)
        claim_first = not quoted or best >= CLAIM_FIRST_SHARE
        for name, share in hit.claims.items():
            weight = (share / best if best else 1) * (1 if claim_first else SECOND_BLOCK_SHARE)
            picks.append((Pick(hit.corpus, hit.score * weight, name), hit))
        if quoted:
            picks.append(
                (Pick(hit.corpus, hit.score * (SECOND_BLOCK_SHARE if claim_first else 1), quote=hit.quote), hit)
            )
    distinct: dict[object, tuple[Pick, Hit]] = {}
    for pick, hit in sorted(picks, key=lambda each: -(each[0].score or 0)):
        distinct.setdefault(pick.key, (pick, hit))
    return list(distinct.values())


def varied(picks: Sequence[tuple[Pick, Hit]], shown: Sequence[tuple[Pick, Hit]]) -> list[Pick]:
    """Each further block of one message counts for less, so that a long one crowds out no other."""
    seen = Counter(hit.origin for _, hit in shown)
    weighed = []
    for pick, hit in picks:
        weighed.append(pick._replace(score=(pick.score or 0) * REPEAT_SHARE ** seen[hit.origin]))
        seen[hit.origin] += 1
    return sorted(weighed, key=lambda pick: -(pick.score or 0))


def rerank(reranker: Reranker, question: str, hits: list[Hit]) -> list[Hit]:
    texts = [searched_text(hit.speaker, hit.text) for hit in hits]
    read = np.cumsum([len(question) + min(len(text), RERANKED_LENGTH) for text in texts])
    within = dict(enumerate(texts[: np.searchsorted(read, RERANKED_CHARACTERS) + 1]))
    scores = reranked(reranker, question, np.array([hit.score for hit in hits]), within, RERANKED_LENGTH)
    for hit, score in zip(hits, scores.tolist(), strict=True):
        hit.score = score
    return replies_first(hits)


def replies_first(hits: list[Hit]) -> list[Hit]:
    """Best first. The assistant's question has the words that match, but the user's short reply has the fact."""
    replies = {hit.row - 1: hit for hit in hits if hit.prompt and hit.from_user}
    for hit in hits:
        if (reply := replies.get(hit.row)) and not hit.from_user and reply.score < hit.score:
            hit.score, reply.score = reply.score, hit.score
    return sorted(hits, key=lambda hit: -hit.score)


def is_worth_showing(hit: Hit, best: Hit, searched: int) -> bool:
    """Of a hit that the reader has not placed. In a short history nothing is buried, so a faint one is noise."""
    if searched >= LONG_HISTORY:
        return hit.score >= FAINTEST_SHARE * best.score
    is_faint = hit.meaning < min(SURE_COSINE, best.meaning - NOISE_MARGIN) and not hit.coverage
    return hit.score >= FAINTEST_SHARE * best.score and (hit.replies or (hit.relevant and not is_faint))
