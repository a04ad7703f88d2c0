"""Every note's use. The folded totals stay one array, since a request looks at few of them."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from recite.domain.decay import Usage

WIDTH = 1 + len(Usage._fields)
# Measured: the Python objects behind one note's usage.
_RECENT_BYTES = 300


class Totals:
    def __init__(self, rows: NDArray[np.int64] | None = None) -> None:
        """Each row is a note's id and then its `Usage`."""
        self._folded = np.empty((0, WIDTH), np.int64) if rows is None else rows[rows[:, 0].argsort()]
        self._ids = np.ascontiguousarray(self._folded[:, 0])
        self._recent: dict[int, Usage] = {}
        self._count = len(self._folded)

    def __len__(self) -> int:
        return self._count

    @property
    def nbytes(self) -> int:
        return self._folded.nbytes + self._ids.nbytes + _RECENT_BYTES * len(self._recent)

    def of(self, note_id: int) -> Usage:
        if note_id in self._recent:
            return self._recent[note_id]
        # Through a memoryview, one search is several times quicker than numpy's own.
        ids = self._ids.data
        row = bisect_left(ids, note_id)
        return Usage._make(self._folded[row, 1:].tolist()) if row < len(ids) and ids[row] == note_id else Usage()

    def count_recall(self, note_id: int, at_time: int) -> None:
        before = self.of(note_id)
        self._count += before.recalls == 0
        self._recent[note_id] = before.after_recall(at_time)

    def rows(self) -> NDArray[np.int64]:
        """By rising id, which also compresses best."""
        recent = np.array([(note_id, *usage) for note_id, usage in self._recent.items()], np.int64).reshape(-1, WIDTH)
        both = np.concatenate([recent, self._folded])
        return both[np.unique(both[:, 0], return_index=True)[1]]
