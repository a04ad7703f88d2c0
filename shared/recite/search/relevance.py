"""Which documents have to do with a query, and how much."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recite.search.index import Index
from recite.search.keywords import KeywordScores, keyword_scores
from recite.search.vectors import Aim
from recite.text.tokens import query_terms

KEYWORD_SHARE = 0.4
MIN_COSINE = 0.25
SURE_COSINE = 0.35
SURE_COVERAGE = 0.45
COVERAGE_AS_COSINE = 0.2
CLEAR_VALUE = 0.8
CLEAR_COSINE = 0.55
TURNED = 48
"""How many of the vectors nearest to an aim are turned to meet it. The others are compared as they stand."""


@dataclass(frozen=True)
class Query:
    text: str
    vector: bytes | None
    aim: Aim | None = None
    """Orders what `vector` has found relevant. It is near to too much for it to say what is off topic."""


@dataclass(frozen=True)
class Relevance:
    """Parallel arrays over the relevant documents."""

    corpus: NDArray[np.intp]
    slot: NDArray[np.intp]
    value: NDArray[np.float64]
    """Keyword and meaning fused, as a share of the best match's: above 0, at most 1."""
    keyword: NDArray[np.float64]
    """BM25, scaled so that a document of average length with every term of the query has 1."""
    meaning: NDArray[np.float64]
    """The cosine, or 0 where it is negative or there is none."""
    sure: NDArray[np.bool_]
    """Whether the document has every query term, or is close in meaning."""

    @property
    def clear(self) -> NDArray[np.bool_]:
        """Whether the document is a sure match, or nearly as good as the best."""
        return self.sure | (self.value >= CLEAR_VALUE)


class Matches(NamedTuple):
    """How well each slot, or each row, matches by its own words."""

    value: NDArray[np.float64]
    """Keyword and meaning, fused."""
    meaning: NDArray[np.float64]
    coverage: NDArray[np.float64]
    relevant: NDArray[np.bool_]
    keyword: NDArray[np.float64]
    aimed: NDArray[np.float64]
    """The cosine with the aim, or else `meaning`."""

    def at(self, places: Any) -> "Matches":
        return Matches._make(array[places] for array in self)


def match(
    terms: Mapping[str, float],
    vector: bytes | None,
    indexes: Sequence[Index],
    allowed: NDArray[np.bool_],
    aim: Aim | None = None,
) -> Matches:
    """Over the slots of all the indexes, end to end. A slot that is not allowed matches nothing."""
    keywords = keyword_scores(terms, indexes)
    cosine = np.concatenate([index.cosine(vector) for index in indexes])
    cosine[~allowed] = np.nan
    keyword, meaning = keywords.bm25 * allowed / (keywords.ideal or 1), np.fmax(cosine, 0)
    # A document that cannot be compared by meaning is judged on its keywords alone.
    value = np.where(np.isnan(cosine), keyword, KEYWORD_SHARE * keyword + (1 - KEYWORD_SHARE) * meaning)
    aimed = _aimed(aim, indexes, allowed) if aim else meaning
    return Matches(value, meaning, keywords.coverage * allowed, allowed & is_relevant(keywords, cosine), keyword, aimed)


def _aimed(aim: Aim, indexes: Sequence[Index], allowed: NDArray[np.bool_]) -> NDArray[np.float64]:
    cosine = np.concatenate([index.cosine(aim.vector) for index in indexes])
    cosine = np.where(allowed, np.fmax(cosine, 0), 0)
    # Ties at the bar are all left out, since slots differ between instances.
    bar = np.partition(cosine, -TURNED - 1)[-TURNED - 1] if len(cosine) > TURNED else 0
    for index, own in zip(indexes, np.split(cosine, np.cumsum([*map(len, indexes)])), strict=False):
        if len(slots := np.flatnonzero(own > bar)):
            own[slots] = np.fmax(index.turned_cosine(aim, slots), 0)
    return cosine


def relevance(query: Query, corpora: Sequence[tuple[Index, NDArray[np.bool_]]]) -> Relevance:
    """Searches the allowed slots of each index, all as one corpus."""
    corpora = corpora or [(Index(), np.zeros(0, np.bool_))]
    indexes = [index for index, _ in corpora]
    allowed = np.concatenate([mask for _, mask in corpora])
    matches = match(query_terms(query.text), query.vector, indexes, allowed, query.aim)
    found = np.flatnonzero(matches.relevant)
    fused, unaimed, coverage, _, keyword, meaning = matches.at(found)
    fused = fused + (1 - KEYWORD_SHARE) * (meaning - unaimed)
    value = fused / fused.max(initial=0)
    sure = (coverage == 1) | (meaning >= CLEAR_COSINE)

    starts = np.cumsum([0, *map(len, indexes)])
    corpus = np.searchsorted(starts, found, side="right") - 1
    return Relevance(corpus, found - starts[corpus], value, keyword, meaning, sure)


def is_relevant(keywords: KeywordScores, cosine: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The bars have an absolute floor, so an off-topic query finds nothing.

    A faint likeness is worth showing only when nothing is much nearer, so the bar rises with the best cosine.
    """
    bar = np.clip(np.fmax.reduce(cosine, initial=0) / 2, MIN_COSINE, SURE_COSINE)
    alike: NDArray[np.bool_] = cosine + COVERAGE_AS_COSINE * keywords.coverage >= bar
    return (keywords.coverage >= SURE_COVERAGE) | alike | (np.isnan(cosine) & (keywords.words >= 1))
