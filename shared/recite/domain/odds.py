"""What lowers the odds of one of the reader's judgements.

The reader sees one pair, and can take any name or number of the right type for an answer or a change, however far off
its subject is. The embedder sees that distance, and the other candidates show what fits better.
"""

import math
from typing import NamedTuple

TIE = 1.5
"""Odds that are within so many times of the best's tie with it, as two wordings of one fact do."""


class Discount(NamedTuple):
    likeness: float
    """A pair that is at least this alike keeps its odds."""
    weight: float
    """What each unit of likeness short of that takes off the log of the odds."""

    def applied(self, chance: float, likeness: float) -> float:
        return _scaled(chance, math.exp(self.weight * min(likeness - self.likeness, 0)))


def beside_best(chance: float, best: float, weight: float) -> float:
    """A statement mostly changes one thing. The log of the odds falls by `weight` times its gap to a tie."""
    if is_within(chance, best, TIE):
        return chance
    return _scaled(chance, (TIE * chance * (1 - best) / (best * (1 - chance))) ** weight)


def is_within(chance: float, other: float, times: float) -> bool:
    """Whether its odds fall short of the other's by no more than so many times."""
    return times * chance * (1 - other) >= other * (1 - chance)


def _scaled(chance: float, factor: float) -> float:
    return chance * factor / (chance * factor + (1 - chance))
