"""How links change a ranking: the best results lift their neighbours, and a successor takes the place of the old."""

import math
from collections.abc import Iterable, Mapping, Set
from graphlib import TopologicalSorter
from typing import NamedTuple

from recite.domain.graph import Graph

SEEDS = 5
SHARE = 0.3
STEP_BELOW = 1e-6


class Gain(NamedTuple):
    amount: float
    via: int
    """The note that it came from."""


def gains(graph: Graph, seeds: Iterable[tuple[int, float]]) -> dict[int, Gain]:
    """What each neighbour of the seeds gains: its largest share, once."""
    gained: dict[int, Gain] = {}
    for note_id, score in seeds:
        for neighbour in graph.neighbours(note_id):
            gain = Gain(SHARE * score, note_id)
            gained[neighbour] = max(gained.get(neighbour, gain), gain)
    return gained


def inheritance(graph: Graph, scores: Mapping[int, float]) -> dict[int, Gain]:
    """For each successor, however distant, the best score of a note that it supersedes, if that beats its own.

    "We switched to Cloudinary" shares no word with a question about thumbnails, but the note that it replaced does.
    """
    inherited: dict[int, Gain] = {}
    for origin in sorted(scores, key=lambda note_id: (scores[note_id], note_id), reverse=True):
        waiting = [] if origin in inherited else graph.successors(origin)
        while waiting:
            heir = waiting.pop()
            if heir not in inherited and (heir not in scores or scores[heir] < scores[origin]):
                inherited[heir] = Gain(scores[origin], origin)
                waiting += graph.successors(heir)
    return inherited


def below_successors(graph: Graph, scores: Mapping[int, float], hidden: Set[int] = frozenset()) -> dict[int, float]:
    """`scores`, with each superseded note lowered to what a neighbour of its successor would get.

    It has given up its place, so the history of one fact cannot crowd out other facts. A note that a filter has
    `hidden` lowers nothing itself, but does not break a chain.
    """
    successors = {note_id: [each for each in graph.successors(note_id) if each in scores] for note_id in scores}
    settled: dict[int, float] = {}
    ceilings: dict[int, float] = {}
    for note_id in TopologicalSorter(successors).static_order():
        ceiling = min((ceilings[each] for each in successors[note_id]), default=math.inf)
        if note_id not in hidden:
            score = settled[note_id] = min(scores[note_id], ceiling)
            ceiling = SHARE * score if score > 0 else score - STEP_BELOW
        ceilings[note_id] = ceiling
    return settled
