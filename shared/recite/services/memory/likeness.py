"""How alike two texts are, as a measure of the pair alone. BM25 would depend on what else had arrived by then."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from recite.providers.reader.port import calibration
from recite.search.index import Index
from recite.text.tokens import document_terms

MAX_COMPARED = 8
"""How many of the nearest claims a statement is compared with."""
ECHO_SHARE = 0.8
"""Where the reader has not judged a sentence, it is an echo if it has this share of a claim's words."""


def telling_terms(text: str) -> set[str]:
    return {term.text for term in document_terms(text) if term.weight}


def shared_words(text: str, other: str) -> float:
    """The share of the words of `text` that `other` has too."""
    terms = telling_terms(text)
    return len(terms & telling_terms(other)) / len(terms) if terms else 0


def held_terms(index: Index, terms: set[str]) -> NDArray[np.float64]:
    """How many of the terms each slot holds."""
    counts = np.zeros(len(index))
    for term in terms:
        counts[index.holding(term)[0]] += 1
    return counts


def cosines(index: Index, vector: bytes | None) -> NDArray[np.float64]:
    return np.nan_to_num(index.cosine(vector))


def change_likeness(statement: str, vector: bytes | None, indexes: Sequence[Index]) -> NDArray[np.float64]:
    """How likely each slot is to be about what the statement is about. `vector` is turned towards earlier claims."""
    terms = telling_terms(statement)
    words = np.concatenate([held_terms(index, terms) for index in indexes]) / (len(terms) or 1)
    return np.concatenate([cosines(index, vector) for index in indexes]) + calibration().word_weight * words
