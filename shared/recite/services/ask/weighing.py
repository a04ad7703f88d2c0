"""Whether evidence answers a question, by the reader and the embedder together."""

from collections.abc import Callable

from recite.domain.odds import Discount
from recite.providers.reader.port import calibration
from recite.search.vectors import Aim

Embed = Callable[[str], bytes | None]


def answer_chance(embed: Embed, aim: Aim | None, evidence: str, chance: float) -> float:
    """The reader's `chance` that the evidence answers, weighed if there is an aim. It is 0 if that misses the bar."""
    bars = calibration()
    if aim is None:
        return chance if chance >= bars.answers else 0
    # Weighing only lowers a chance, so one that is under the bar already costs no embedding.
    if chance >= bars.weighed_answers:
        chance = weighed(chance, aim.likeness(embed(evidence)))
    return chance if chance >= bars.weighed_answers else 0


def weighed(chance: float, alike: float) -> float:
    return Discount(calibration().answer_likeness, calibration().unlikeness_weight).applied(chance, alike)
