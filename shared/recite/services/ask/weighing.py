"""How likely evidence is to answer a question, by the reader and the embedder together.

The reader can take any name or number of the right type for an answer, however far off its subject is. The embedder
sees that distance, so the odds fall for evidence that is unlike what would answer.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recite.providers.reader.port import calibration

Embed = Callable[[str], bytes | None]


class Discount(NamedTuple):
    likeness: float
    """Evidence that is at least this alike keeps its odds."""
    weight: float
    """What each unit of likeness short of that takes off the log of the odds."""

    def applied(self, chance: float, likeness: float) -> float:
        kept = chance * math.exp(self.weight * min(likeness - self.likeness, 0))
        return kept / (kept + 1 - chance)


def answers(embed: Embed, aim: bytes | None, evidence: str, chance: float) -> bool:
    """Whether the evidence answers, given the reader's `chance` that it does. Without an aim, that decides."""
    bars = calibration()
    if aim is None:
        return chance >= bars.answers
    # Weighing only lowers a chance, so one that is under the bar already costs no embedding.
    if chance < bars.weighed_answers:
        return False
    discount = Discount(bars.answer_likeness, bars.unlikeness_weight)
    return discount.applied(chance, answer_likeness(aim, embed(evidence))) >= bars.weighed_answers


def answer_likeness(aim: bytes, evidence: bytes | None) -> float:
    """The cosine of MiniLM's vector of the evidence with the question's, turned towards its answer."""
    if not (evidence and any(evidence) and any(aim)):
        return 1
    asked, told = (np.frombuffer(each, np.int8).astype(np.float32) for each in (aim, evidence))
    return float(asked @ told / (np.linalg.norm(asked) * np.linalg.norm(told)))
