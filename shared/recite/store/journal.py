"""Commits a change of any size atomically.

One that fits in a transaction is simply applied. A larger one is first saved as a journal, and is committed by the
head that names it. Whoever next meets that head copies the journal into place before reading anything else,
from wherever the last one stopped.
"""

import logging
import secrets
from collections.abc import Iterable
from itertools import islice

import msgpack

from recite.domain.errors import Unavailable
from recite.store.batches import apply_in_batches, deleted_sizes, fits, in_batches
from recite.store.contention import retry_on_conflict
from recite.store.deadline import may_retry
from recite.store.directory import register
from recite.store.item import Integer, Item, OptionalBytes
from recite.store.keys import Namespace, ordered
from recite.store.log import HEAD, Change, Entry, Head, indexed_writes, log_change, read_head
from recite.store.table import LAST, Action, Check, Conflict, Delete, Erasing, Key, Put, Table, key_of, read_range

JOURNAL = "journal#"
PART_BYTES = 240_000
"""With its fence, a part fills one transaction."""
# Earlier releases made parts of this size, and accept parts of any size whose keys are this far apart.
PART_KEY_STEP = 350_000
MAX_EARLY_POINTERS = 20
STILL_COPYING = "A large write to this memory is still being put in place. Try again shortly."

_log = logging.getLogger(__name__)


class JournalPart(Item):
    data = OptionalBytes()


class JournalProgress(Item):
    """It lies beside its journal's parts, where an earlier release does not read it but does remove it."""

    copied = Integer(default=0)
    """How many of the journal's writes are in place."""


def commit(table: Table, namespace: Namespace, head: Head, change: Change, *, logged: bool = True) -> Entry:
    """Apply `change` and advance `head`, or raise `Conflict` if another writer has moved it.

    Once the change is committed, no outage is raised. A namespace that has no view needs no log.
    """
    if head.erasing:
        raise Erasing
    unchanged = head.check_unchanged()
    listing = [register(namespace)] if head.guard is None else []
    head.seq += 1
    head.rows += len(indexed_writes(namespace, change))
    head.counts = {name: head.counts.get(name, 0) + change.counts[name] for name in {*head.counts, *change.counts}}
    entry = log_change(namespace, change, head.seq)
    writes = list(change.writes.values())
    always: list[Action] = [*([entry.put()] if logged else []), *listing, *change.guarded]
    if not writes or fits([head.put(), *always, *writes], deleted_sizes(table, writes)):
        _advance(table, head, [*always, *writes])
        return entry

    # A read by id comes to a view by a pointer elsewhere, and only then meets the journal.
    elsewhere = (each for each in writes if logged and isinstance(each, Put) and each.key.pk != namespace.pk)
    pointers = {each.key: each for each in islice(elsewhere, MAX_EARLY_POINTERS)}
    always += pointers.values()
    writes = [each for each in writes if each.key not in pointers]
    head.journal = f"{JOURNAL}{ordered(head.seq)}#{secrets.token_hex(8)}#"
    parts = _parts(namespace, head.journal, writes)
    if not fits([head.put(), *always, *parts], {}):
        checks = [action for action in change.guarded if isinstance(action, Check)]
        apply_in_batches(table, parts, [unchanged, *listing, *checks])
        parts = []
    _advance(table, head, [*always, *parts])
    # The change is committed, so neither this instance nor its caller may try it again.
    try:
        _copy(table, namespace, head, writes)
    except Conflict:
        pass  # The head has moved, so someone else has finished the copy.
    except Unavailable:
        _log.warning("A committed journal is left for the next reader to finish.")
    return entry


def _advance(table: Table, head: Head, actions: list[Action]) -> None:
    try:
        table.transact([head.put_if_unchanged(), *actions])
    except Unavailable:
        # Only the reply may have been lost. Reads are throttled apart from writes, and the new guard is ours alone.
        if not _is_stored(table, head):
            raise


@retry_on_conflict
def settled_head(table: Table, namespace: Namespace) -> Head:
    """The head, once every row of every committed change is in place."""
    head = read_head(table, namespace)
    if head.journal:
        roll_forward(table, namespace, head)
    return head


def settle(table: Table, namespaces: Iterable[Namespace]) -> None:
    """As `settled_head` for each, in one round trip unless one has a journal."""
    by_head = {namespace.key(HEAD): namespace for namespace in namespaces}
    for key, row in table.batch_get(list(by_head)).items():
        if Head.of(row).journal:
            settled_head(table, by_head[key])


def roll_forward(table: Table, namespace: Namespace, head: Head) -> None:
    """Finish the change that `head` names. Raises `Conflict` if someone else finishes it first."""
    assert head.journal is not None
    parts = [JournalPart.of(row) for row in read_range(table, namespace.pk, head.journal, head.journal + LAST)]
    # Parts are removed only after the head has moved on, so an unmoved head means that none of them is gone.
    table.transact([head.check_unchanged()])
    _copy(table, namespace, head, _writes(head.journal, parts))


def discard_journals(table: Table, namespace: Namespace, through: int) -> None:
    """Remove what is left of journals up to a finished position, including those of writers that lost or crashed."""
    _discard(table, _keys(table, namespace, JOURNAL + ordered(through) + LAST))


@retry_on_conflict
def discard_uncommitted(table: Table, namespace: Namespace) -> None:
    """Remove every journal, after moving the head so that none of them can be committed any more."""
    head = settled_head(table, namespace)
    if keys := _keys(table, namespace, JOURNAL + LAST):
        table.transact([head.put_if_unchanged()])
        _discard(table, keys)


def _keys(table: Table, namespace: Namespace, through: str) -> list[Key]:
    return [key_of(row) for row in read_range(table, namespace.pk, JOURNAL, through)]


def _discard(table: Table, keys: list[Key]) -> None:
    """One row at a time, which costs half as much as a transaction."""
    for key in keys:
        table.transact([Delete(key)])


def _is_stored(table: Table, head: Head) -> bool:
    stored = Head.find(table, head.address)
    return stored is not None and stored.guard == head.guard


def _parts(namespace: Namespace, journal: str, writes: list[Put | Delete]) -> list[Put]:
    data = msgpack.packb([write.row if isinstance(write, Put) else write.key for write in writes])
    return [
        JournalPart.at(namespace.key(_part_name(journal, number)), data=data[start : start + PART_BYTES]).put()
        for number, start in enumerate(range(0, len(data), PART_BYTES))
    ]


def _part_name(journal: str, number: int) -> str:
    return journal + ordered(number * PART_KEY_STEP)


def _writes(journal: str, parts: list[JournalPart]) -> list[Put | Delete]:
    """A query is not isolated from the transaction that wrote the head, and may lack some of its parts."""
    if any(part.sk != _part_name(journal, number) for number, part in enumerate(parts)):
        raise Conflict
    try:
        unpacked = msgpack.unpackb(b"".join(part.data or b"" for part in parts))
    except ValueError as error:
        raise Conflict from error
    return [Put(write) if isinstance(write, dict) else Delete(Key(*write)) for write in unpacked]


def _copy(table: Table, namespace: Namespace, head: Head, writes: list[Put | Delete]) -> None:
    _copy_the_rest(table, namespace, head, writes)
    head.journal = None
    table.transact([head.put_if_unchanged()])
    discard_journals(table, namespace, head.seq)


@retry_on_conflict
def _copy_the_rest(table: Table, namespace: Namespace, head: Head, writes: list[Put | Delete]) -> None:
    """Returns early if the head moves. Of several instances that copy at once, only one applies each batch."""
    assert head.journal is not None
    key = namespace.key(head.journal.removesuffix("#"))
    rows = table.batch_get([head.address, key])
    if head.address not in rows or Head.of(rows[head.address]).guard != head.guard:
        return
    progress = JournalProgress.of(rows[key]) if key in rows else JournalProgress.at(key)
    unmoved = head.check_unchanged()
    for batch in in_batches(table, writes[progress.copied :], [unmoved, progress.put()]):
        progress.copied += len(batch)
        table.transact([unmoved, progress.put_if_unchanged(), *batch])
        if progress.copied < len(writes) and not may_retry():
            raise Unavailable(STILL_COPYING)
