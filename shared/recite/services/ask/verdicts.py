"""Whether the leads answer a question, are only related to it, or have nothing to do with it."""

import math
from typing import NamedTuple

from recite.search.conversation import WEIGHTS
from recite.search.relevance import SURE_COVERAGE
from recite.services.ask.empty_turns import only_asks
from recite.services.ask.ordering import LOGIT_WEIGHT
from recite.services.ask.shortlist import LONG_HISTORY, Lead
from recite.services.memory.cues import Reading, about_someone_else


class Bar(NamedTuple):
    """The more turns are searched, the better the best of them matches by chance, so a bar rises with their number."""

    few: float
    many: float

    def at(self, turns: int) -> float:
        growth = math.log(max(turns, FEW_TURNS) / FEW_TURNS, MANY_TURNS / FEW_TURNS)
        return self.few + (self.many - self.few) * min(growth, 1)


FEW_TURNS, MANY_TURNS = 30, 400
DECIDING_LEADS = 3
MEANING_WEIGHT = 6
CONFIDENCE_BAR, KEYWORD_BAR = Bar(12.4, 13.6), Bar(0.4, 0.6)
LIKE_MEANING = 0.33
PARAPHRASE_BAR = Bar(LIKE_MEANING, 0.6)
# A name in both the question and the turn lifts a logit this far by itself.
PLAUSIBLE_LOGIT = -5
RELATED_LOGIT = -9


def any_related(reading: Reading, leads: list[Lead], searched: int) -> bool:
    """In a long history, something nearly always shares a word or a faint likeness with the question."""
    return (
        searched < LONG_HISTORY
        or reading.period_only
        or any(
            lead.meaning >= LIKE_MEANING
            or (lead.coverage >= SURE_COVERAGE if lead.logit is None else lead.logit >= RELATED_LOGIT)
            for lead in leads
        )
    )


def answers(reading: Reading, leads: list[Lead], searched: int) -> bool:
    def answer(lead: Lead) -> bool:
        if not (lead.tells or (lead.answered and only_asks(lead.text))):
            return False
        if not lead.speaker and about_someone_else(reading.text, lead.text):
            return False
        if lead.logit is None and not lead.meaning:
            return lead.coverage >= KEYWORD_BAR.at(searched)
        # A paraphrase has none of the question's words. Text with only some is more often about something else.
        is_plausible = not reading.speaker and lead.logit is not None and lead.logit >= PLAUSIBLE_LOGIT
        if not lead.coverage and lead.meaning >= (LIKE_MEANING if is_plausible else PARAPHRASE_BAR.at(searched)):
            return True
        return confidence(reading, lead) >= CONFIDENCE_BAR.at(searched)

    return any(map(answer, leads[:DECIDING_LEADS]))


def confidence(reading: Reading, lead: Lead) -> float:
    """Where the question names no speaker, every speaker is the right one."""
    anyone = 0 if reading.speaker else WEIGHTS["speaker"]
    return lead.first_score + anyone + MEANING_WEIGHT * lead.meaning + LOGIT_WEIGHT * (lead.logit or 0)
