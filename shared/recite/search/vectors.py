"""Unit vectors as int8, any number to a slot."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
import simsimd
from numpy.typing import NDArray

from recite.search.column import Column

SCALE = 127
# Every further vector is one more chance of a likeness by accident, so those after a slot's first count for less.
LATER_VECTOR_SHARE = 0.9


def quantise(vector: NDArray[np.floating]) -> bytes:
    return quantised(vector).tobytes()


def quantised(rows: NDArray[np.floating]) -> NDArray[np.int8]:
    return np.asarray(np.rint(rows / np.linalg.norm(rows, axis=-1, keepdims=True) * SCALE), np.int8)


def likeness(aim: bytes, vector: bytes | None) -> float:
    """Their cosine, or 1 if either is blank, since nothing then says that they are unlike."""
    if not (vector and any(vector) and any(aim)):
        return 1
    one, other = (np.frombuffer(each, np.int8).astype(np.float32) for each in (aim, vector))
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other)))


class Aim(NamedTuple):
    """A query's vector, turned towards what it looks for. A stored vector is turned too, to meet it."""

    vector: bytes
    turn: Callable[[NDArray[np.int8]], NDArray[np.int8]]
    """By row."""

    def likeness(self, vector: bytes | None) -> float:
        turned = self.turn(np.frombuffer(vector, np.int8)).tobytes() if vector and any(vector) else None
        return likeness(self.vector, turned)


class _Layout(NamedTuple):
    """Which rows of the matrix belong to which slots."""

    filled: NDArray[np.bool_]
    firsts: NDArray[np.intp]
    """The first row of each filled slot."""
    later: NDArray[np.intp]
    owners: NDArray[np.intp]
    """The slot of each later row."""

    @classmethod
    def of(cls, rows: NDArray[np.int32]) -> Self:
        owners = np.repeat(np.arange(len(rows)), rows)
        is_first = np.diff(owners, prepend=-1) > 0
        later = np.flatnonzero(~is_first)
        return cls(rows > 0, np.flatnonzero(is_first), later, owners[later])


class Vectors:
    def __init__(self) -> None:
        self._components = Column(np.int8)
        self._sizes = Column(np.int32)
        self._layout: _Layout | None = None

    @classmethod
    def load(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        vectors = cls()
        vectors._components, vectors._sizes = Column.of(arrays["vectors"]), Column.of(arrays["vector_sizes"])
        return vectors

    @property
    def nbytes(self) -> int:
        return self._components.nbytes + self._sizes.nbytes + sum(array.nbytes for array in self._layout or ())

    def append(self, vectors: bytes | None) -> None:
        """Fills the next slot. The zero vector counts as none."""
        components = np.frombuffer(vectors if vectors and any(vectors) else b"", np.int8)
        self._components.extend(components)
        self._sizes.append(len(components))
        self._layout = None

    def cosine(self, query: bytes | None) -> NDArray[np.float64]:
        """For each slot, the cosine of its nearest vector. NaN where the slot or the query has none."""
        nearest = np.full(len(self._sizes), np.nan)
        if query and any(query) and len(self._components):
            matrix = self._components.values.reshape(-1, len(query))
            dots = np.asarray(simsimd.cdist(np.frombuffer(query, np.int8)[None], matrix, metric="dot"))[0]
            layout = self._layout = self._layout or _Layout.of(self._sizes.values // len(query))
            nearest[layout.filled] = dots[layout.firsts]
            np.maximum.at(nearest, layout.owners, LATER_VECTOR_SHARE * dots[layout.later])
            np.minimum(nearest / SCALE**2, 1, out=nearest)
        return nearest

    def turned_cosine(self, aim: Aim, slots: NDArray[np.intp]) -> NDArray[np.float64]:
        """For slots that have vectors. Of each, only the one that is nearest as it stands is turned."""
        query, sizes = np.frombuffer(aim.vector, np.int8).astype(np.float32), self._sizes.values
        ends, nearest = np.cumsum(sizes)[slots], np.empty((len(slots), len(query)), np.int8)
        shares = np.ones(len(slots))
        for place, (start, end) in enumerate(zip(ends - sizes[slots], ends, strict=True)):
            own = self._components.values[start:end].reshape(-1, len(query))
            best = int((own @ query).argmax())
            nearest[place], shares[place] = own[best], LATER_VECTOR_SHARE if best else 1
        return np.minimum(shares * (aim.turn(nearest) @ query) / SCALE**2, 1)

    def dump(self, alive: NDArray[np.bool_]) -> dict[str, NDArray[Any]]:
        """Without the vectors of removed slots."""
        sizes = self._sizes.values
        return {"vectors": self._components.values[np.repeat(alive, sizes)], "vector_sizes": sizes * alive}
