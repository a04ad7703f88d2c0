"""A view saved as a blob, so that a cold instance replays only the log's tail. A snapshot is always disposable."""

import io
import secrets
import zipfile
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from recite.store.blobs import Blobs, blob_prefix
from recite.store.keys import Namespace, digest
from recite.store.log import Head

# Raise it when a view would make something else of the same rows, as after a change to the tokens.
VERSION = 3
# No namespace with fewer has a snapshot. Erasure relies on it, also that of an earlier release after a rollback.
MIN_ROWS = 250
# A cold start replays up to this share of a namespace's rows.
BACKLOG_SHARE = 50
# The same two, for a view that is cheap to save.
CHEAP_MIN_ROWS, CHEAP_BACKLOG_SHARE = 50, 200
# Vectors and hashes take longer to inflate than their saved bytes take to arrive.
_DENSE = ("vectors", "terms")

Arrays = Mapping[str, Any]


class Saveable(Protocol):
    def __len__(self) -> int:
        """The number of its notes or passages."""

    @property
    def nbytes(self) -> int: ...

    @property
    def is_cheap_to_save(self) -> bool:
        """Whether it is nearly all arrays, with few objects to pack."""

    @property
    def layout(self) -> str:
        """Equal for two views that can use each other's arrays."""

    def dump(self) -> Arrays:
        """Arrays of its own, with no text in them."""

    def restore(self, arrays: Arrays) -> None:
        """Fill an empty view."""


def snapshot_prefix(namespace: Namespace) -> str:
    return f"{blob_prefix(namespace.account)}snapshots/{namespace.kind}/{digest(namespace.label)}/"


def interval(view: Saveable) -> int:
    """How many rows may change before a new snapshot is due."""
    usual = max(MIN_ROWS, len(view) // BACKLOG_SHARE)
    if view.is_cheap_to_save and len(view) >= MIN_ROWS:
        return min(usual, max(CHEAP_MIN_ROWS, len(view) // CHEAP_BACKLOG_SHARE))
    return usual


def backlog(head: Head) -> int:
    return int(head.rows - (head.snapshot["rows"] if head.snapshot else 0))


def describe(namespace: Namespace, head: Head, view: Saveable) -> dict[str, Any]:
    """What the head records of a snapshot taken at its position."""
    key = snapshot_prefix(namespace) + secrets.token_hex(8)
    return {"key": key, "seq": head.seq, "rows": head.rows, "layout": _layout(view), "bytes": view.nbytes}


def saved_bytes(head: Head) -> int:
    """The size of the view in the head's snapshot. Earlier releases did not record it."""
    return int((head.snapshot or {}).get("bytes", 0))


class Snapshots:
    def __init__(self, blobs: Blobs, request: Callable[[Namespace], None], report: Callable[[Exception], None]) -> None:
        self._blobs, self._report = blobs, report
        self.request = request
        """Asks a worker for a new snapshot."""

    def save(self, key: str, arrays: Arrays) -> None:
        # Imported late: functions that have no view are deployed without numpy.
        import numpy as np

        buffer = io.BytesIO()
        # What `np.savez` writes, except that each array is compressed or not by itself.
        with zipfile.ZipFile(buffer, "w", compresslevel=1) as file:
            for name, array in arrays.items():
                file.compression = zipfile.ZIP_STORED if name.endswith(_DENSE) else zipfile.ZIP_DEFLATED
                with file.open(f"{name}.npy", "w") as member:
                    np.lib.format.write_array(member, array, allow_pickle=False)
        self._blobs.put(key, buffer.getvalue())

    def restore(self, head: Head, view: Saveable) -> bool:
        """Whether `view` was filled from the head's snapshot. If not, it is of no further use."""
        import numpy as np

        if head.snapshot is None or head.snapshot["layout"] != _layout(view):
            return False
        try:
            data = self._blobs.get(head.snapshot["key"])
            if data is None:
                raise FileNotFoundError
            # The format is a zip file, whose checksums reveal damage.
            with np.load(io.BytesIO(data)) as file:
                view.restore(dict(file))
        except Exception as error:  # damage surfaces as many types, and for all of them the rows are the remedy
            self._report(error)
            return False
        return True


def _layout(view: Saveable) -> str:
    return digest(f"{VERSION} {view.layout}")
