"""The `accuracy` preset, for notes and for ask: the reranker reads the best matches and refines their relevance."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from recite.providers.reranker import Reranker
from recite.text.passages import excerpt

RERANKER_SHARE = 0.5
UNRELATED_LOGIT = -11.5
MIN_LOGIT_SPAN = 6


def reranked(
    reranker: Reranker, query: str, values: NDArray[np.float64], texts: Mapping[int, str], length: int = 700
) -> NDArray[np.float64]:
    """`values`, which run up to 1, blended with the reranker's verdict on `texts`, which are by place.

    A text that it cannot judge keeps its value. Places without a text count as unrelated, so none overtakes one with.
    """
    if not reranker.reads(query):
        return values
    places, logits = list(texts), np.full(len(texts), np.nan)
    for row, text in enumerate(excerpt(whole, query, length) for whole in texts.values()):
        if text and reranker.reads(text):
            (logits[row],) = reranker.score(query, [text])
    judged = np.maximum(logits - UNRELATED_LOGIT, 0)
    # When the reranker finds nothing related, the small differences between its logits are noise, and stay small.
    judged /= np.fmax.reduce(judged, initial=MIN_LOGIT_SPAN)
    verdict = np.zeros_like(values)
    verdict[places] = np.where(np.isnan(judged), values[places], judged)
    blended: NDArray[np.float64] = (1 - RERANKER_SHARE) * values + RERANKER_SHARE * verdict
    return blended / float(blended.max(initial=0))
