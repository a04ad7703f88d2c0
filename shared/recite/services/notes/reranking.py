"""The `accuracy` preset: the reranker reads the best matches and refines their relevance."""

import numpy as np

from recite.providers.reranker import Reranker
from recite.search.relevance import Relevance, refine
from recite.search.top import top
from recite.services.notes.collection import Notes
from recite.services.notes.present import load_items
from recite.text.passages import excerpt

CANDIDATES = 30


def rerank(reranker: Reranker, query: str, opened: list[Notes], found: Relevance) -> Relevance:
    if not reranker.reads(query):
        return found
    ids = np.zeros(len(found.slot), np.int64)
    for position, notes in enumerate(opened):
        here = found.corpus == position
        ids[here] = notes.view.facts["id"][found.slot[here]]
    # Ties go to the later id, since slots differ between instances.
    rows = top(CANDIDATES, found.value, -ids)
    items = load_items([(opened[found.corpus[row]], int(ids[row])) for row in rows])

    logits = np.full(len(rows), np.nan)
    for place, item in enumerate(items):
        text = excerpt(item.content, query)
        if text and reranker.reads(text):
            (logits[place],) = reranker.score(query, [text])
    return refine(found, rows, logits)
