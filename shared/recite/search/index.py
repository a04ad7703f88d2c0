"""The in-memory index of one namespace."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from recite.search.column import Column
from recite.search.postings import Postings
from recite.search.vectors import Aim, Vectors
from recite.text.tokens import document_terms

# No term starts with a space, so no query can match a tag.
_TAG = " "


class Index:
    """Documents in append-only slots. A changed document is removed and added again.

    Any number of threads may read at once, but `add` and `remove` need the index to themselves.
    """

    def __init__(self) -> None:
        self._alive = Column(np.bool_)
        self._lengths = Column(np.int32)
        self._postings = Postings()
        self._vectors = Vectors()

    @classmethod
    def load(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        index = cls()
        index._alive, index._lengths = Column.of(arrays["alive"].copy()), Column.of(arrays["lengths"])
        index._postings, index._vectors = Postings.load(arrays), Vectors.load(arrays)
        return index

    def dump(self) -> dict[str, NDArray[Any]]:
        """Flat arrays that hold no text, and nothing of a removed document but its empty slot."""
        alive = self.alive.copy()
        own = {"alive": alive, "lengths": self.lengths * alive}
        return own | self._postings.dump(alive) | self._vectors.dump(alive)

    def __len__(self) -> int:
        return len(self._alive)

    @property
    def alive(self) -> NDArray[np.bool_]:
        return self._alive.values

    @property
    def lengths(self) -> NDArray[np.int32]:
        """Each slot's number of terms, not counting stop words."""
        return self._lengths.values

    @property
    def nbytes(self) -> int:
        return self._alive.nbytes + self._lengths.nbytes + self._postings.nbytes + self._vectors.nbytes

    def add(self, text: str, vectors: bytes | None, tags: Iterable[str] = ()) -> int:
        """Returns the document's slot. Tags are exact strings for filters."""
        slot = len(self)
        terms = document_terms(text)
        counts = Counter([*(term.text for term in terms), *(_TAG + tag for tag in tags)])
        self._alive.append(True)
        self._lengths.append(sum(term.weight > 0 for term in terms))
        self._vectors.append(vectors)
        self._postings.add(slot, counts, self.alive)
        return slot

    def remove(self, slot: int) -> None:
        self.alive[slot] = False

    def tagged(self, tag: str) -> NDArray[np.int32]:
        return self.holding(_TAG + tag)[0]

    def holding(self, term: str) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
        """The live slots that hold the term, and its count in each."""
        return self._postings.find(term, self.alive)

    def cosine(self, vector: bytes | None) -> NDArray[np.float64]:
        """Each slot's likeness to the query's vector. NaN where either has none, or the slot was removed."""
        cosine = self._vectors.cosine(vector)
        cosine[~self.alive] = np.nan
        return cosine

    def turned_cosine(self, aim: Aim, slots: NDArray[np.intp]) -> NDArray[np.float64]:
        return self._vectors.turned_cosine(aim, slots)
