"""Work that may not fit in one transaction.

A partition takes 1,000 write units a second, so a transaction that is allowed can still be throttled every time.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import ceil

from recite.store.table import MAX_TRANSACTION_ACTIONS, Action, Delete, Key, Put, Table, row_bytes

MAX_UNITS = 500
UNIT_BYTES = 1024
# A row holds at most 100 KB of text, so this many deletions fit whatever they remove.
UNWEIGHED_DELETES = 2
ROWS_A_READ = 100

Sizes = Mapping[Key, int]


def deleted_sizes(table: Table, actions: Iterable[Action]) -> Sizes:
    """A deletion is charged by the row that it removes. Reading a long row costs a fortieth of that."""
    keys = [action.key for action in actions if isinstance(action, Delete)]
    if len(keys) <= UNWEIGHED_DELETES:
        return {}
    pages = (table.batch_get(keys[start : start + ROWS_A_READ]) for start in range(0, len(keys), ROWS_A_READ))
    return {key: row_bytes(row) for page in pages for key, row in page.items()}


def _units(action: Action, sizes: Sizes) -> int:
    """In a transaction, which costs twice as much as a plain write."""
    size = row_bytes(action.row) if isinstance(action, Put) else sizes.get(action.key, 1)
    return 2 * ceil(size / UNIT_BYTES)


def fits(actions: Sequence[Action], sizes: Sizes) -> bool:
    return len(actions) <= MAX_TRANSACTION_ACTIONS and sum(_units(each, sizes) for each in actions) <= MAX_UNITS


def apply_in_batches(table: Table, actions: Iterable[Action], fence: Sequence[Action] = ()) -> None:
    """Apply `actions` in order, in as few transactions as hold them, each of which also carries `fence`."""
    for batch in in_batches(table, list(actions), fence):
        table.transact([*fence, *batch])


def in_batches(table: Table, actions: Sequence[Action], fence: Sequence[Action]) -> Iterator[list[Action]]:
    """Each leaves room for `fence`. A row that is too large to share a transaction gets one of its own."""
    sizes = deleted_sizes(table, actions)
    batch: list[Action] = []
    units = reserved = sum(_units(each, sizes) for each in fence)
    for action in actions:
        needed = _units(action, sizes)
        if batch and (len(fence) + len(batch) == MAX_TRANSACTION_ACTIONS or units + needed > MAX_UNITS):
            yield batch
            batch, units = [], reserved
        batch.append(action)
        units += needed
    if batch:
        yield batch
