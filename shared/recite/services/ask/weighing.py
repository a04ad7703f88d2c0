"""How likely evidence is to answer a question, by the reader and the embedder together.

The reader can take any name or number of the right type for an answer, however far off its subject is. The embedder
sees that distance, so the odds fall for evidence that is unlike what would answer.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from recite.providers.model_files import MINILM
from recite.providers.reader.port import Reader, calibration
from recite.services.runtime import Runtime

Embed = Callable[[str], bytes | None]


class Discount(NamedTuple):
    likeness: float
    """Evidence that is at least this alike keeps its odds."""
    weight: float
    """What each unit of likeness short of that takes off the log of the odds."""

    def applied(self, chance: float, likeness: float) -> float:
        kept = chance * math.exp(self.weight * min(likeness - self.likeness, 0))
        return kept / (kept + 1 - chance)


class Scales:
    def __init__(self, runtime: Runtime) -> None:
        self._embed = cache(runtime.embed_query) if runtime.model == MINILM else None

    def passes(self, reader: Reader, question: str, evidence: str, chance: float) -> bool:
        """Whether the evidence answers, given the reader's `chance` that it does. Without MiniLM, that decides."""
        bars = calibration()
        if self._embed is None:
            return chance >= bars.answers
        # Weighing only lowers a chance, so one that is under the bar already costs no embedding.
        if chance < bars.weighed_answers:
            return False
        likeness = answer_likeness(reader, self._embed, question, evidence)
        return Discount(bars.answer_likeness, bars.unlikeness_weight).applied(chance, likeness) >= bars.weighed_answers


def answer_likeness(reader: Reader, embed: Embed, question: str, evidence: str) -> float:
    """The cosine of the evidence with the question, turned towards its answer. `embed` must be MiniLM's."""
    asked, told = embed(question), embed(evidence)
    if not (asked and told and any(asked) and any(told)):
        return 1
    aim, vector = (np.frombuffer(each, np.int8).astype(np.float32) for each in (reader.towards_answer(asked), told))
    return float(aim @ vector / (np.linalg.norm(aim) * np.linalg.norm(vector)))
