"""How use and neglect move a note's importance and recency. Each rule takes arrays, to score many notes at once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recite.domain.clock import DAY, HOUR

WEEK = 7 * DAY
WELL_LINKED = 3
RECALLS_A_POINT = 3
MAX_POINTS_GAINED = 2


class Usage(NamedTuple):
    recalls: int = 0
    last_recalled: int = 0
    credits: int = 0
    """The recalls that count towards importance: one an hour."""
    last_credited: int = 0

    def after_recall(self, now: int) -> "Usage":
        counts = now - self.last_credited >= HOUR
        last_credited = now if counts else self.last_credited
        return Usage(self.recalls + 1, max(now, self.last_recalled), self.credits + counts, last_credited)


def recency(idle: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(1 / (1 + np.maximum(idle, 0) / DAY))


def effective_importance(
    base: NDArray[Any], idle: NDArray[Any], links: NDArray[Any], credits: NDArray[Any], *, decays: bool
) -> NDArray[np.float64]:
    """`idle` is the time since a note was created or last recalled."""
    gained = np.minimum(credits // RECALLS_A_POINT, MAX_POINTS_GAINED)
    lost = np.maximum(idle // WEEK - (links >= WELL_LINKED), 0) if decays else 0
    return np.asarray(np.maximum(np.minimum(base + gained, 10) - lost, np.maximum(base / 2, 1)))
