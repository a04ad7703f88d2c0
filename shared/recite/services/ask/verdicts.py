"""Whether the hits answer a question, are only related to it, or have nothing to do with it."""

import math
from typing import NamedTuple

from recite.search.conversation import WEIGHTS
from recite.search.relevance import SURE_COVERAGE
from recite.services.ask.empty_turns import only_asks
from recite.services.ask.ordering import LOGIT_WEIGHT
from recite.services.ask.shortlist import LONG_HISTORY, Hit
from recite.services.memory.cues import Question, about_someone_else


class Bar(NamedTuple):
    """The more turns are searched, the better the best of them matches by chance, so a bar rises with their number."""

    few: float
    many: float

    def at(self, turns: int) -> float:
        growth = math.log(max(turns, FEW_TURNS) / FEW_TURNS, MANY_TURNS / FEW_TURNS)
        return self.few + (self.many - self.few) * min(growth, 1)


FEW_TURNS, MANY_TURNS = 30, 400
DECIDING_HITS = 3
MEANING_WEIGHT = 6
CONFIDENCE_BAR, KEYWORD_BAR = Bar(12.4, 13.6), Bar(0.4, 0.6)
LIKE_MEANING = 0.33
PARAPHRASE_BAR = Bar(LIKE_MEANING, 0.6)
# A name in both the question and the turn lifts a logit this far by itself.
PLAUSIBLE_LOGIT = -5
RELATED_LOGIT = -9


def any_related(question: Question, hits: list[Hit], searched: int) -> bool:
    """In a long history, something nearly always shares a word or a faint likeness with the question."""
    return (
        searched < LONG_HISTORY
        or question.period_only
        or any(
            hit.meaning >= LIKE_MEANING
            or (hit.coverage >= SURE_COVERAGE if hit.logit is None else hit.logit >= RELATED_LOGIT)
            for hit in hits
        )
    )


def answers(question: Question, hits: list[Hit], searched: int) -> bool:
    def answer(hit: Hit) -> bool:
        if not (hit.tells or (hit.answered and only_asks(hit.text))):
            return False
        if not hit.speaker and about_someone_else(question.text, hit.text):
            return False
        if hit.logit is None and not hit.meaning:
            return hit.coverage >= KEYWORD_BAR.at(searched)
        # A paraphrase has none of the question's words. Text with only some is more often about something else.
        is_plausible = not question.speaker and hit.logit is not None and hit.logit >= PLAUSIBLE_LOGIT
        if not hit.coverage and hit.meaning >= (LIKE_MEANING if is_plausible else PARAPHRASE_BAR.at(searched)):
            return True
        return confidence(question, hit) >= CONFIDENCE_BAR.at(searched)

    return any(map(answer, hits[:DECIDING_HITS]))


def confidence(question: Question, hit: Hit) -> float:
    """Where the question names no speaker, every speaker is the right one."""
    anyone = 0 if question.speaker else WEIGHTS["speaker"]
    return hit.first_score + anyone + MEANING_WEIGHT * hit.meaning + LOGIT_WEIGHT * (hit.logit or 0)
