"""The best few of many scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def top(count: int, scores: NDArray[Any], *ties: NDArray[Any]) -> NDArray[np.intp]:
    """The places of the highest scores, best first. Among equals the lowest `ties` win, in the order given.

    Slots follow the order in which an instance met the rows, so callers break ties by something stored.
    """
    places = np.arange(len(scores))
    if len(places) > count > 0:
        places = places[scores >= np.partition(scores, -count)[-count]]
    return places[np.lexsort((*(tie[places] for tie in reversed(ties)), -scores[places]))[:count]]
