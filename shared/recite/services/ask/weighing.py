"""Whether evidence answers a question, by the reader and the embedder together."""

from collections.abc import Callable

from recite.domain.odds import Discount
from recite.providers.reader.port import calibration
from recite.search.vectors import likeness

Embed = Callable[[str], bytes | None]


def answers(embed: Embed, aim: bytes | None, evidence: str, chance: float) -> bool:
    """Whether the evidence answers, given the reader's `chance` that it does. Without an aim, that decides."""
    bars = calibration()
    if aim is None:
        return chance >= bars.answers
    # Weighing only lowers a chance, so one that is under the bar already costs no embedding.
    if chance < bars.weighed_answers:
        return False
    return weighed(chance, likeness(aim, embed(evidence))) >= bars.weighed_answers


def weighed(chance: float, alike: float) -> float:
    return Discount(calibration().answer_likeness, calibration().unlikeness_weight).applied(chance, alike)
