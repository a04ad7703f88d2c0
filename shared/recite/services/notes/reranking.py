"""Chooses the notes that the reranker reads."""

from dataclasses import replace

import numpy as np

from recite.providers.reranker import Reranker
from recite.search.relevance import Relevance
from recite.search.top import top
from recite.services.notes.collection import Notes
from recite.services.notes.present import load_items
from recite.services.reranking import reranked

CANDIDATES = 30


def rerank(reranker: Reranker, query: str, opened: list[Notes], found: Relevance) -> Relevance:
    ids = np.zeros(len(found.slot), np.int64)
    for position, notes in enumerate(opened):
        here = found.corpus == position
        ids[here] = notes.view.facts["id"][found.slot[here]]
    # Ties go to the later id, since slots differ between instances.
    rows = top(CANDIDATES, found.value, -ids)
    items = load_items([(opened[found.corpus[row]], int(ids[row])) for row in rows])

    texts = {int(row): item.content for row, item in zip(rows, items, strict=True)}
    return replace(found, value=reranked(reranker, query, found.value, texts))
