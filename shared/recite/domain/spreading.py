"""How links change a ranking: the best results lift their neighbours, and a successor outranks what it supersedes."""

import heapq
from collections.abc import Iterable, Mapping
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


def below_successors(graph: Graph, scores: Mapping[int, float]) -> dict[int, float]:
    """`scores`, with each superseded note lowered to just under its successors.

    Notes are settled from the lowest up, which handles chains in one pass and ends on a cycle.
    """
    settled: dict[int, float] = {}
    heap = [(score, note_id) for note_id, score in scores.items()]
    heapq.heapify(heap)
    while heap:
        score, note_id = heapq.heappop(heap)
        if note_id not in settled:
            settled[note_id] = score
            for older in graph.predecessors(note_id):
                if older in scores:
                    heapq.heappush(heap, (score - STEP_BELOW, older))
    return settled
