"""Fits how much an answer loses for being unlike its question, and the bar that it must then reach.

Each labelled pair is set among other people's statements, as it would be in a memory.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from recite.providers.reader.port import Reader
from recite.services.ask.weighing import Discount, Embed, answer_likeness
from training.lines import read_lines

# Above the tenth that ask promises, since these near misses were written to be hard.
NEAR_MISSES_READY = 0.125
STRANGERS, STRANGERS_READ = 12, 5
LIKENESSES, WEIGHTS = (0.2, 0.25, 0.3, 0.35, 0.4), (0, 5, 10, 15, 20)


class Reading(NamedTuple):
    chance: float
    likeness: float


class Case(NamedTuple):
    answers: bool
    own: Reading
    strangers: list[Reading]


def fit_weighing(reader: Reader, embed: Embed) -> dict[str, float]:
    cases = list(_cases(reader, cache(embed)))
    results = {each: _result(cases, each) for each in map(Discount._make, product(LIKENESSES, WEIGHTS))}
    best = max(results, key=lambda each: results[each][0])
    (ready, bar), (plain, _) = results[best], results[Discount(LIKENESSES[0], 0)]
    print(f"weighing: of {len(cases)} pairs, {ready:.3f} of answers are ready and first, and {plain:.3f} unweighed")
    return {"answer_likeness": best.likeness, "unlikeness_weight": best.weight, "weighed_answers": round(bar, 4)}


def _cases(reader: Reader, embed: Embed) -> Iterator[Case]:
    labelled: dict[str, dict[str, str]] = defaultdict(dict)
    for (label, question, evidence), held_out in read_lines("answers", 3):
        if held_out:
            labelled[question][evidence] = label
    rng, statements = random.Random(0), sorted({text for texts in labelled.values() for text in texts})
    for question, labels in labelled.items():
        others = [text for text in rng.sample(statements, STRANGERS) if text not in labels]
        aim = reader.towards_answer(embed(question) or b"")
        likeness = {text: answer_likeness(aim, embed(text)) for text in (*labels, *others)}
        nearest = sorted(others, key=likeness.__getitem__)[-STRANGERS_READ:]
        read = {text: Reading(reader.answer(question, text).answers, likeness[text]) for text in (*labels, *nearest)}
        strangers = [read[text] for text in nearest]
        yield from (Case(label == "Y", read[text], strangers) for text, label in labels.items() if label != "U")


def _result(cases: Sequence[Case], discount: Discount) -> tuple[float, float]:
    """The share of answers that pass the bar and every stranger, and that bar."""
    weighed = [
        (case.answers, discount.applied(*case.own), max(discount.applied(*each) for each in case.strangers))
        for case in cases
    ]
    bar = float(np.quantile([max(scores) for answers, *scores in weighed if not answers], 1 - NEAR_MISSES_READY))
    return fmean(own >= max(bar, stranger) for answers, own, stranger in weighed if answers), bar
