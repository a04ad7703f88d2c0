"""Ranks the notes of one or more views for a query. No I/O."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recite.api.mem.recall import Explanation, RecallRequest
from recite.domain.scoring import Weights
from recite.domain.spreading import SEEDS, Gain, below_successors, gains, inheritance
from recite.search.ranking import three_factor
from recite.search.relevance import Relevance
from recite.search.top import top
from recite.services.notes.view import NotesView


@dataclass(frozen=True)
class Ranked:
    view: int
    """A position in the list of views."""
    note_id: int
    score: float
    explanation: Explanation | None


def rank(
    views: list[NotesView],
    allowed: list[NDArray[np.bool_]],
    found: Relevance,
    request: RecallRequest,
    weights: Weights,
    now: int,
) -> list[Ranked]:
    importance, recency = np.zeros((2, len(found.slot)))
    for position, view in enumerate(views):
        here = found.corpus == position
        importance[here], recency[here] = view.importance_and_recency(found.slot[here], now)
    explicit = (request.wi, request.wr, request.wrel) != (None, None, None)
    matched = three_factor(found, importance, recency, weights, explicit)

    # The slots of all the views, laid end to end. NaN marks a note that is not a result.
    starts = np.cumsum([0, *(len(view.index) for view in views)])
    ids = views[0].facts["id"] if len(views) == 1 else np.concatenate([view.facts["id"] for view in views])
    candidate = np.full(len(ids), -1)
    kept = np.flatnonzero(~np.isnan(matched))
    places = starts[found.corpus[kept]] + found.slot[kept]
    candidate[places] = kept
    scores = np.full(len(ids), np.nan)
    scores[places] = matched[kept]

    spread: dict[int, Gain] = {}
    if any(len(view.graph) for view in views):
        seeds = [(int(ids[place]), float(scores[place])) for place in _best(scores, ids, SEEDS)]
        for view, mask, start in zip(views, allowed, starts, strict=False):
            spread |= _follow_links(view, mask, scores[start : start + len(mask)], seeds)

    def explained(position: int, place: int) -> Explanation:
        note_id, score, row = int(ids[place]), float(scores[place]), candidate[place]
        (weight,), (freshness,) = views[position].importance_and_recency(np.array([place - starts[position]]), now)
        parts = Explanation(importance=weight / 10, recency=freshness)
        if note_id in spread:
            parts.spread, parts.via = spread[note_id]
        own = 0.0
        if row >= 0:
            own = float(matched[row])
            parts.relevance, parts.keyword, parts.meaning = (
                float(part[row]) for part in (found.value, found.keyword, found.meaning)
            )
        parts.demotion = max(0, own + parts.spread - score)
        return parts

    best = _best(scores, ids, request.limit)
    positions = (np.searchsorted(starts, best, side="right") - 1).tolist()
    return [
        Ranked(position, int(ids[place]), float(scores[place]), explained(position, place) if request.explain else None)
        for position, place in zip(positions, best, strict=True)
    ]


def _follow_links(
    view: NotesView, allowed: NDArray[np.bool_], scores: NDArray[Any], seeds: list[tuple[int, float]]
) -> dict[int, Gain]:
    """Spread, promote and demote within `scores`, and return what each note gained."""
    gained = {note_id: gain for note_id, gain in gains(view.graph, seeds).items() if allowed[view.slots[note_id]]}
    for note_id, gain in gained.items():
        scores[view.slots[note_id]] = np.nan_to_num(scores[view.slots[note_id]]) + gain.amount
    chained = np.flatnonzero(view.facts["chained"] & ~np.isnan(scores))
    before = dict(zip(view.facts["id"][chained].tolist(), scores[chained].tolist(), strict=True))
    inherited = inheritance(view.graph, before)
    promoted = before | {note_id: best.amount for note_id, best in inherited.items()}
    hidden = {note_id for note_id in inherited if not allowed[view.slots[note_id]]}
    for note_id, score in below_successors(view.graph, promoted, hidden).items():
        scores[view.slots[note_id]] = score
    for note_id, best in inherited.items():
        own = before.get(note_id, 0) - (gained[note_id].amount if note_id in gained else 0)
        gained[note_id] = Gain(best.amount - own, best.via)
    return gained


def _best(scores: NDArray[Any], ids: NDArray[Any], count: int) -> list[int]:
    """The places of the highest scores. Of two equal ones the later id wins, whatever their slots."""
    places = np.flatnonzero(~np.isnan(scores))
    return list(places[top(count, scores[places], -ids[places])].tolist())
