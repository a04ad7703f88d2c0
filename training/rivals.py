"""Fits what a change loses for being unlike its claim or behind a rival, and the bars that it must then reach."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple

from recite.domain.odds import Discount, beside_best
from recite.providers.reader.deberta import Deberta
from recite.search.vectors import likeness
from recite.services.ask.weighing import Embed
from training.bars import above
from training.example import Example

# The shares of look-alikes, and of facts that hold to the end of a history, that may pass each bar.
RETIRED, DOUBTED = (0.035, 0.005), (0.10, 0.04)
HOLDING_COST = 10
"""A share of holding facts retired outweighs so many times that share of changes caught. Far more facts hold."""
LIKELY = 0.5
"""However few errors a lower bar would let through, a claim is not retired on less."""
# An unfamiliar name makes a plain change unlike its claim, and a greater weight would then lose it.
LIKENESSES, WEIGHTS, RIVAL_WEIGHTS = (0.4, 0.5, 0.6), (0, 4), (0, 1, 2, 3)


class Reading(NamedTuple):
    example: Example
    chance: float
    likeness: float


class Result(NamedTuple):
    merit: float
    replaces: float
    unsure: float
    report: str


def fit_changes(reader: Deberta, examples: Sequence[Example], embed: Embed, keep: float) -> dict[str, float]:
    readings = list(_readings(reader, examples, embed, keep))
    grid = product(map(Discount._make, product(LIKENESSES, WEIGHTS)), RIVAL_WEIGHTS)
    results = {each: _result(readings, *each) for each in grid}
    discount, rival_weight = max(results, key=lambda each: results[each].merit)
    plain, best = results[Discount(LIKENESSES[0], 0), 0], results[discount, rival_weight]
    print(f"change, unweighed: {plain.report}\nchange: {best.report}")
    return {
        "replaces": plain.replaces,
        "unsure": plain.unsure,
        "weighed_replaces": best.replaces,
        "weighed_unsure": best.unsure,
        "earlier_likeness": discount.likeness,
        "earlier_weight": discount.weight,
        "rival_weight": rival_weight,
    }


def _readings(reader: Deberta, examples: Sequence[Example], embed: Embed, keep: float) -> Iterator[Reading]:
    for each in examples:
        if each.task == "change" and each.source in ("line", "chat"):
            chance = reader.change(each.first, each.second).replaces
            # A wish or a joke retires nothing if it is not kept as a claim.
            if (each.source, each.label) == ("line", "holds") and not reader.clauses("", each.second, keep):
                chance = 0
            yield Reading(each, chance, likeness(reader.towards_earlier(embed(each.second) or b""), embed(each.first)))


def _result(readings: Sequence[Reading], discount: Discount, rival_weight: float) -> Result:
    weighed = [(each.example, discount.applied(each.chance, each.likeness)) for each in readings]
    best: dict[str, float] = defaultdict(float)
    for example, chance in weighed:
        best[example.second] = max(best[example.second], chance * (example.source == "chat"))
    scores: dict[tuple[str, str | None], list[float]] = defaultdict(list)
    # In a history, a fact is retired by the worst of all the claims that follow it.
    worst: dict[str, float] = defaultdict(float)
    for example, chance in weighed:
        if example.source == "chat":
            chance = beside_best(chance, best[example.second], rival_weight)
            worst[example.first] = max(worst[example.first], chance)
        scores[example.source, example.label].append(chance)
    ended = {example.first for example, _ in weighed if example.label == "replaces"}
    wrong = (scores["line", "holds"], [chance for claim, chance in worst.items() if claim not in ended])
    replaces, unsure = (max(map(above, wrong, shares)) for shares in (RETIRED, DOUBTED))
    replaces = max(replaces, LIKELY)
    lines, chats, alike, holding = (
        fmean(chance >= replaces for chance in each)
        for each in (scores["line", "replaces"], scores["chat", "replaces"], *wrong)
    )
    report = f"{lines:.3f} in lines and {chats:.3f} in chats, at {alike:.3f} of look-alikes and {holding:.3f} of facts"
    return Result(lines + chats - HOLDING_COST * holding, replaces, unsure, report)
