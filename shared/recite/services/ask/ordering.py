"""The final order of the leads, and which of them are shown."""

from recite.providers.reranker import Reranker
from recite.search.relevance import SURE_COSINE
from recite.services.ask.shortlist import LONG_HISTORY, Lead
from recite.services.memory.cues import Reading
from recite.services.memory.view import searched_text

MOST_RERANKED = 24
# The reranker's time goes with the length of what it reads, and it reads the question again with each text.
RERANKED_CHARACTERS = 7500
SHORT_REPLY = 60
LOGIT_WEIGHT = 0.35
FAR_BEHIND = 10
FAINTER = 0.1
RIVALS = 4
RIVAL_SCORE_GAP = 5.5
RIVAL_COVERAGE_SHARE = 0.5
RIVAL_MEANING = 0.45


def reranked(reranker: Reranker, reading: Reading, leads: list[Lead]) -> list[Lead]:
    """A lead past the reranker's budget counts as its worst. One in a script it cannot read loses nothing."""
    if not reranker.reads(reading.text):
        return leads
    by_row = {lead.row: lead for lead in leads}
    room, texts = RERANKED_CHARACTERS, {}
    for place, lead in enumerate(leads[:MOST_RERANKED]):
        text = searched_text(lead.speaker, lead.text)
        if lead.replies and len(lead.text) <= SHORT_REPLY:
            text = f"{by_row[lead.row - 1].text[-2 * SHORT_REPLY :]} {text}"
        if room > 0 and reranker.reads(lead.text):
            texts[place] = text
            room -= len(reading.text) + len(text)
    logits = dict(zip(texts, reranker.score(reading.text, [*texts.values()]), strict=True))
    worst, best = min(logits.values(), default=0), max(logits.values(), default=0)
    for place, lead in enumerate(leads):
        lead.logit = logits.get(place)
        lead.score += LOGIT_WEIGHT * logits.get(place, worst if reranker.reads(lead.text) else best)
    return sorted(leads, key=lambda lead: -lead.score)


def worth_showing(leads: list[Lead], searched: int) -> list[Lead]:
    """In a short history the answer cannot be buried, so beside a real match a faint likeness is only noise."""

    def is_noise(lead: Lead) -> bool:
        is_faint = lead.meaning < min(SURE_COSINE, leads[0].meaning - FAINTER)
        return searched < LONG_HISTORY and is_faint and not (lead.coverage or lead.replies or (lead.logit or 0) > 0)

    return [lead for lead in leads if lead.score >= leads[0].score - FAR_BEHIND and not is_noise(lead)]


def telling_first(leads: list[Lead]) -> list[Lead]:
    """A turn that tells nothing goes after the best that does, or it would hide a dispute or an update."""
    best = next((lead for lead in leads if lead.tells), None)
    if best is None:
        return leads
    for lead in leads:
        lead.score = min(lead.score, best.score)
    return [best, *(lead for lead in leads if lead is not best)]


def latest_first(reading: Reading, leads: list[Lead]) -> list[Lead]:
    """When someone gave the best answer and later answered about as well, the later word is likely an update."""
    if not leads or reading.looks_back:
        return leads
    best = leads[0]
    latest = max((lead for lead in leads[:RIVALS] if _rivals(lead, best)), key=lambda lead: lead.said_at, default=best)
    if latest.said_at <= best.said_at:
        return leads
    latest.score = best.score
    return [latest, *(lead for lead in leads if lead is not latest)]


def _rivals(lead: Lead, best: Lead) -> bool:
    return (
        lead.tells
        and (lead.speaker, lead.from_user) == (best.speaker, best.from_user)
        and lead.score >= best.score - RIVAL_SCORE_GAP
        and lead.coverage > RIVAL_COVERAGE_SHARE * best.coverage
        and lead.meaning >= min(best.meaning, RIVAL_MEANING)
        and (lead.logit is None or lead.logit >= min(best.logit or 0, 0))
    )
