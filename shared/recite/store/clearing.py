"""Removes a whole namespace: it is closed, swept a page at a time, and reopened empty. Any step can be repeated."""

from collections.abc import Callable, Iterable

from recite.store.batches import apply_in_batches
from recite.store.contention import retry_on_conflict
from recite.store.directory import directory_key, register
from recite.store.journal import settled_head
from recite.store.keys import Namespace
from recite.store.log import HEAD, read_head
from recite.store.table import ABSENT, FIRST, LAST, Action, Check, Delete, Key, Row, Table, key_of

ROWS_A_PAGE = 1000


def closing(table: Table, namespace: Namespace) -> list[Action]:
    """The actions that hide a namespace from its views and shut out its writers."""
    head = settled_head(table, namespace)
    head.erasing = True
    return [head.put_if_unchanged(), register(namespace)]


@retry_on_conflict
def close(table: Table, namespace: Namespace) -> None:
    table.transact(closing(table, namespace))


def while_open(namespace: Namespace) -> Check:
    """For writers of a namespace without a log, which has a head only while it is closed."""
    return Check(namespace.key(HEAD), ABSENT)


@retry_on_conflict
def sweep_page(table: Table, namespace: Namespace, pointing_at: Callable[[Row], Iterable[Key]]) -> bool:
    """Delete a page of a closed namespace, after the rows elsewhere that point at it. Returns whether it found any."""
    head = read_head(table, namespace)
    if not head.erasing:
        return False
    rows = [row for row in table.query(namespace.pk, FIRST, LAST, limit=ROWS_A_PAGE).rows if key_of(row).sk != HEAD]
    keys = dict.fromkeys(key for row in rows for key in (*pointing_at(row), key_of(row)))
    apply_in_batches(table, map(Delete, keys), [head.check_unchanged()])
    return bool(rows)


@retry_on_conflict
def reopen(table: Table, namespace: Namespace) -> None:
    """Call once it is swept."""
    head = read_head(table, namespace)
    if head.erasing:
        table.transact([head.delete_if_unchanged(), Delete(directory_key(namespace))])
