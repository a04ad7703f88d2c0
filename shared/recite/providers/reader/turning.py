"""A small network that turns a MiniLM vector towards the vectors that it looks for. Stored vectors stay as they are."""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recite.providers.reader.port import NEIGHBOURS_FILE
from recite.search.vectors import SCALE, quantise, quantised

Towards = Literal["earlier", "answer", "question"]
"""The last two are fitted together: a question's vector and its answer's turn towards each other."""


class Turning(NamedTuple):
    direct: NDArray[np.float32]
    inner: NDArray[np.float32]
    bias: NDArray[np.float32]
    outer: NDArray[np.float32]

    def turned(self, vector: bytes) -> bytes:
        return self.rows(np.frombuffer(vector, np.int8)).tobytes() if any(vector) else vector

    def rows(self, vectors: NDArray[np.int8]) -> NDArray[np.int8]:
        units = vectors / np.float32(SCALE)
        return quantised(units @ self.direct + np.maximum(units @ self.inner + self.bias, 0) @ self.outer)

    def halfway(self, vector: bytes) -> bytes:
        """For a query that need not be a question."""
        if not any(vector):
            return vector
        return quantise(np.frombuffer(vector, np.int8).astype(np.float32) + np.frombuffer(self.turned(vector), np.int8))


@cache
def turning(towards: Towards) -> Turning:
    with np.load(NEIGHBOURS_FILE) as arrays:
        return Turning._make(arrays[f"{towards}.{name}"].astype(np.float32) for name in Turning._fields)
