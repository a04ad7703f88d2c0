"""The likeliest way to cut a row of words into clauses that are kept and clauses that are not."""

import math
from collections.abc import Iterable
from typing import NamedTuple


class _Path(NamedTuple):
    score: float
    edges: tuple[tuple[int, bool], ...]
    """Where each clause starts, and whether it is kept."""


def kept_runs(keep: Iterable[float], edge: Iterable[float], bar: float) -> list[tuple[int, int]]:
    """The first word of each kept clause, and the word after its last.

    For each word, `keep` is the log of the odds that it is worth keeping, and `edge` that a clause starts at it. A word
    counts for its clause where its probability is above `bar`, so no clause is cut where no edge is likely.
    """
    dropped, kept, count = _Path(0, ((0, False),)), _Path(0, ((0, True),)), 0
    for count, (worth, cut) in enumerate(zip(keep, edge, strict=True), start=1):
        if count > 1:
            best = max(dropped, kept)
            dropped = max(dropped, _Path(kept.score + cut, (*kept.edges, (count - 1, False))))
            kept = max(kept, _Path(best.score + cut, (*best.edges, (count - 1, True))))
        kept = _Path(kept.score + worth - math.log(bar / (1 - bar)), kept.edges)
    edges = max(dropped, kept).edges if count else ()
    ends = [*(start for start, _ in edges[1:]), count]
    return [(start, end) for (start, is_kept), end in zip(edges, ends, strict=False) if is_kept]
