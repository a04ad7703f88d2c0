"""Fits how much an answer loses for being unlike its question, and the bar that it must then reach.

A life's questions are put to its claims. Each labelled pair is set among other people's statements, as in a memory.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple

from recite.domain.odds import Discount
from recite.providers.reader.port import Reader
from recite.services.ask.weighing import Embed
from training.bars import above
from training.cores import on_all_cores
from training.lines import read_lines
from training.timelines import read_histories

# Above the tenth that ask promises, since these near misses were written to be hard.
NEAR_MISSES_READY = 0.125
UNANSWERABLE_READY = 0.1
STRANGERS, READ = 12, 6
LIKENESSES, WEIGHTS = (0.3, 0.35, 0.4, 0.45, 0.5), (0, 5, 10, 15, 20)

Asked = tuple[str, list[tuple[str, bool]]]
"""A question, and each text that was told with whether it answers."""


class Reading(NamedTuple):
    chance: float
    likeness: float
    answers: bool


class Case(NamedTuple):
    answerable: bool
    readings: list[Reading]
    """The likest first, as ask reads them."""


def fit_weighing(reader: Reader, embed: Embed) -> dict[str, float]:
    sets = {
        share: on_all_cores(lambda asked: _case(reader, embed, *asked), questions)
        for share, questions in ((NEAR_MISSES_READY, _pairs()), (UNANSWERABLE_READY, _lives()))
    }
    bars = {
        discount: max(_bar(cases, discount, share) for share, cases in sets.items())
        for discount in map(Discount._make, product(LIKENESSES, WEIGHTS))
    }
    ready = {each: [_ready(cases, each, bar) for cases in sets.values()] for each, bar in bars.items()}
    best = max(ready, key=lambda each: sum(ready[each]))
    for name, (pairs, lives) in (("weighed", ready[best]), ("unweighed", ready[Discount(LIKENESSES[0], 0)])):
        print(f"answer, {name}: {pairs:.3f} in lines and {lives:.3f} in lives are ready and first")
    return {"answer_likeness": best.likeness, "unlikeness_weight": best.weight, "weighed_answers": bars[best]}


def _pairs() -> Iterator[Asked]:
    labelled: dict[str, dict[str, str]] = defaultdict(dict)
    for (label, question, evidence), held_out in read_lines("answers", 3):
        if held_out:
            labelled[question][evidence] = label
    rng, statements = random.Random(0), sorted({text for texts in labelled.values() for text in texts})
    for question, labels in labelled.items():
        others = [(text, False) for text in rng.sample(statements, STRANGERS) if text not in labels]
        for text, label in labels.items():
            if label != "U":
                yield question, [(text, label == "Y"), *others]


def _lives() -> Iterator[Asked]:
    for chat in read_histories():
        ended = chat.ended
        holding = [claim for claim in chat.claims if claim.number not in ended]
        for question in chat.questions if chat.held_out else ():
            told = [(claim.content, claim.number in question.answered_by) for claim in holding]
            if not question.answered_by or any(answers for _, answers in told):
                yield question.text, told


def _case(reader: Reader, embed: Embed, question: str, told: Iterable[tuple[str, bool]]) -> Case:
    aim = reader.towards_answer(embed(question) or b"")
    ranked = sorted(((aim.likeness(embed(text)), text, answers) for text, answers in told), reverse=True)
    readings = [
        Reading(reader.answer(question, text).answers, alike, answers) for alike, text, answers in ranked[:READ]
    ]
    return Case(any(answers for *_, answers in ranked), readings)


def _bar(cases: Sequence[Case], discount: Discount, share: float) -> float:
    misses = (case.readings for case in cases if not case.answerable)
    return above([max(discount.applied(each.chance, each.likeness) for each in readings) for readings in misses], share)


def _ready(cases: Sequence[Case], discount: Discount, bar: float) -> float:
    """The share of answerable questions for which the first to pass the bar is an answer."""
    return fmean(
        next((each.answers for each in case.readings if discount.applied(each.chance, each.likeness) >= bar), False)
        for case in cases
        if case.answerable
    )
