"""Has the reader judge the best few pieces of evidence, within a budget, and only as far as the result can change."""

from collections.abc import Sequence
from typing import Literal

from recite.domain.carrying import carrying
from recite.domain.odds import is_within
from recite.domain.wording import numbers_in
from recite.extraction.own_words import untagged
from recite.providers.reader.port import calibration
from recite.search.relevance import SURE_COVERAGE
from recite.services.ask.evidence import Pick
from recite.services.ask.question import Question
from recite.services.ask.shortlist import Corpus, Hit
from recite.services.ask.weighing import answer_chance, weighed
from recite.services.memory.cues import speaker_code
from recite.services.memory.excerpts import Censor
from recite.services.runtime import Runtime
from recite.store.memory_items import CLAIM, ClaimItem
from recite.text.passages import excerpt
from recite.text.periods import without_written_periods

Verdict = Literal["answers", "related", "unsure", "neither"]

BUDGET = 1000
"""In characters read. A pair costs its length and `PAIR_COST`."""
PAIR_COST = 60
EVIDENCE_CHARACTERS = 320
RIVALS = 4
UPDATE_ODDS = 7
"""A later answer whose odds are so many times worse is a neighbouring fact, and no update."""
LIKELY = 0.5
CLAIMS_A_FETCH = 8
OTHER_SPEAKER_SHARE = 0.75
"""Naming a speaker lifts their turns. If another's still scores this share, the fact is likely that other's."""


class Judge:
    def __init__(self, runtime: Runtime, corpora: Sequence[Corpus], question: Question, hits: Sequence[Hit]) -> None:
        self._reader, self._corpora, self._question = runtime.reader, corpora, question
        self._embed = runtime.embed_query
        self._claims: dict[str, str] = {}
        self._spent = 0
        self._chances: dict[object, float] = {}
        """By the key of each pick that the reader took for an answer."""
        self.verdicts: dict[object, Verdict] = {}
        """By the key of each pick that was judged."""
        numbers = numbers_in(without_written_periods(question.text))
        self._numbers = numbers if any(numbers <= numbers_in(hit.text) for hit in hits) else set()
        self._outscored = _outscored(hits, question.speaker)

    def first_answer(self, picks: Sequence[tuple[Pick, Hit]], share: float = 1) -> tuple[Pick, Hit] | None:
        """Reads in order until one answers, or this share of the budget is spent."""
        for place, (pick, hit) in enumerate(picks):
            if pick.key not in self.verdicts and self._spent >= share * BUDGET:
                break
            if pick.claim_id and pick.claim_id not in self._claims:
                self._fetch([each for each, _ in picks[place : place + CLAIMS_A_FETCH]])
            if self.verdict(pick, hit) == "answers":
                return pick, hit
        return None

    def better_than(self, answer: tuple[Pick, Hit], picks: Sequence[tuple[Pick, Hit]]) -> tuple[Pick, Hit]:
        """The same speaker's later answer is likely an update, and a claim goes before the excerpt that holds it."""
        pick, hit = answer
        if not self._question.looks_back:
            later = [each for each in picks[:RIVALS] if each[1].said_at > hit.said_at and each[1].voice == hit.voice]
            later.sort(key=lambda each: -each[1].said_at)
            pick, hit = next((each for each in later if self._could_update(answer, each)), answer)
        claims = [each for each in picks if each[1] is hit and each[0].claim_id]
        return (pick.quote and self.first_answer(claims[:2])) or (pick, hit)

    def _could_update(self, answer: tuple[Pick, Hit], later: tuple[Pick, Hit]) -> bool:
        if not self.first_answer([later]):
            return False
        first, second = (self._chances.get(pick.key) for pick, _ in (answer, later))
        return first is None or second is None or is_within(second, first, UPDATE_ODDS)

    def verdict(self, pick: Pick, hit: Hit | None) -> Verdict:
        if pick.key not in self.verdicts:
            text = self._text(pick, hit)
            verdict = self._read(pick, text, hit)
            if verdict == "neither" and hit and hit.coverage == 1:
                verdict = "related"
            # The assistant's words prove only what it said. A look-alike with another number or speaker proves nothing.
            is_heard = hit is None or hit.from_user or self._question.intent == "said"
            is_exact = self._numbers <= numbers_in(text) and not (hit and hit.row in self._outscored)
            self.verdicts[pick.key] = "related" if verdict == "answers" and not (is_heard and is_exact) else verdict
        return self.verdicts[pick.key]

    def _read(self, pick: Pick, text: str, hit: Hit | None) -> Verdict:
        question, reader, bars = self._question, self._reader, calibration()
        self._spent += PAIR_COST
        if question.period_only:
            # A turn of another time counts only if it spells out the whole date, and not just the year.
            return "answers" if hit and hit.relevant and (hit.in_period or hit.coverage == 1) else "neither"
        if reader is None or not (reader.reads(question.text) and reader.reads(text)):
            is_match = reader is not None and hit is not None and hit.coverage >= SURE_COVERAGE
            return "answers" if is_match else "related" if hit is None or hit.relevant or hit.replies else "neither"
        # The reader sees no dates, so it is not asked for one that the turn is known to have.
        asked = without_written_periods(question.text) if hit and hit.in_period else question.text
        self._spent += len(asked) + len(text)
        found = reader.answer(asked, text)
        # A speaker's name on both sides would make any two texts alike.
        if chance := answer_chance(self._embed, question.aim, text.removeprefix(self._label(hit)), found.answers):
            self._chances[pick.key] = chance
            return "answers"
        related = weighed(found.related, max(hit.meaning, hit.aimed)) if hit and question.aim else found.related
        return "related" if related >= LIKELY else "unsure" if found.related >= bars.related else "neither"

    def _text(self, pick: Pick, hit: Hit | None) -> str:
        if pick.claim_id and pick.claim_id not in self._claims:
            self._fetch([pick])
        whole = self._claims[pick.claim_id] if pick.claim_id else hit.text if hit else ""
        if pick.quote and pick.quote[0].role == "user" and not pick.quote[0].source_label:
            whole = untagged(whole)
        text = excerpt(whole, self._question.subject, EVIDENCE_CHARACTERS) or whole[:EVIDENCE_CHARACTERS]
        if hit is None:
            return text
        return self._label(hit) + (carrying([hit.prompt], text) if pick.quote and hit.prompt else text)

    def _label(self, hit: Hit | None) -> str:
        """Who speaks, where the reader needs to know."""
        if hit and not hit.from_user:
            return "assistant: "
        return f"{hit.speaker.split()[0]}: " if hit and hit.speaker and self._question.names_speakers else ""

    def _fetch(self, picks: Sequence[Pick]) -> None:
        for corpus, (memory, scope) in enumerate(self._corpora):
            keys = (CLAIM + pick.claim_id for pick in picks if pick.claim_id and pick.corpus == corpus)
            censor = Censor(memory.view, scope)
            self._claims |= {claim.id: censor.content(claim) for claim in memory.fetch(ClaimItem, keys).values()}


def _outscored(hits: Sequence[Hit], speaker: int | None) -> set[int]:
    """The rows of the named speaker that match far worse than another speaker's."""
    spoken = [(speaker_code(hit.speaker) == speaker, hit) for hit in hits if hit.speaker and hit.from_user]
    rival = max((hit.score for is_named, hit in spoken if not is_named), default=0)
    return {hit.row for is_named, hit in spoken if is_named and rival >= OTHER_SPEAKER_SHARE * hit.score}
