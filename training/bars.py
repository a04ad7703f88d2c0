"""A bar from the scores of what should not pass it."""

from collections.abc import Sequence

import numpy as np


def above(scores: Sequence[float], share: float) -> float:
    """The bar that only this share of the scores reach."""
    return float(np.quantile(scores, 1 - share))
