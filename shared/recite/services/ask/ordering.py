"""The final order of the hits, and which of them are shown."""

from recite.providers.reranker import Reranker
from recite.search.relevance import SURE_COSINE
from recite.services.ask.shortlist import LONG_HISTORY, Hit
from recite.services.memory.cues import Question
from recite.services.memory.view import searched_text

MAX_RERANKED = 24
# The reranker's time goes with the length of what it reads, and it reads the question again with each text.
RERANKED_CHARACTERS = 7500
SHORT_REPLY = 60
LOGIT_WEIGHT = 0.35
FAR_BEHIND = 10
NOISE_MARGIN = 0.1
RIVALS = 4
RIVAL_SCORE_GAP = 5.5
RIVAL_COVERAGE_SHARE = 0.5
RIVAL_MEANING = 0.45


def reranked(reranker: Reranker, question: Question, hits: list[Hit]) -> list[Hit]:
    """A hit past the reranker's budget counts as its worst. One in a script it cannot read loses nothing."""
    if not reranker.reads(question.text):
        return hits
    by_row = {hit.row: hit for hit in hits}
    room, texts = RERANKED_CHARACTERS, {}
    for place, hit in enumerate(hits[:MAX_RERANKED]):
        text = searched_text(hit.speaker, hit.text)
        if hit.replies and len(hit.text) <= SHORT_REPLY:
            text = f"{by_row[hit.row - 1].text[-2 * SHORT_REPLY :]} {text}"
        if room > 0 and reranker.reads(hit.text):
            texts[place] = text
            room -= len(question.text) + len(text)
    logits = dict(zip(texts, reranker.score(question.text, [*texts.values()]), strict=True))
    worst, best = min(logits.values(), default=0), max(logits.values(), default=0)
    for place, hit in enumerate(hits):
        hit.logit = logits.get(place)
        hit.score += LOGIT_WEIGHT * logits.get(place, worst if reranker.reads(hit.text) else best)
    return sorted(hits, key=lambda hit: -hit.score)


def worth_showing(hits: list[Hit], searched: int) -> list[Hit]:
    """In a short history the answer cannot be buried, so beside a real match a faint likeness is only noise."""

    def is_noise(hit: Hit) -> bool:
        is_faint = hit.meaning < min(SURE_COSINE, hits[0].meaning - NOISE_MARGIN)
        return searched < LONG_HISTORY and is_faint and not (hit.coverage or hit.replies or (hit.logit or 0) > 0)

    return [hit for hit in hits if hit.score >= hits[0].score - FAR_BEHIND and not is_noise(hit)]


def telling_first(hits: list[Hit]) -> list[Hit]:
    """A turn that tells nothing goes after the best that does, or it would hide a dispute or an update."""
    best = next((hit for hit in hits if hit.tells), None)
    if best is None:
        return hits
    for hit in hits:
        hit.score = min(hit.score, best.score)
    return [best, *(hit for hit in hits if hit is not best)]


def latest_first(question: Question, hits: list[Hit]) -> list[Hit]:
    """When someone gave the best answer and later answered about as well, the later word is likely an update."""
    if not hits or question.looks_back:
        return hits
    best = hits[0]
    latest = max((hit for hit in hits[:RIVALS] if _rivals(hit, best)), key=lambda hit: hit.said_at, default=best)
    if latest.said_at <= best.said_at:
        return hits
    latest.score = best.score
    return [latest, *(hit for hit in hits if hit is not latest)]


def _rivals(hit: Hit, best: Hit) -> bool:
    return (
        hit.tells
        and (hit.speaker, hit.from_user) == (best.speaker, best.from_user)
        and hit.score >= best.score - RIVAL_SCORE_GAP
        and hit.coverage > RIVAL_COVERAGE_SHARE * best.coverage
        and hit.meaning >= min(best.meaning, RIVAL_MEANING)
        and (hit.logit is None or hit.logit >= min(best.logit or 0, 0))
    )
