"""Keeps cold starts short and logs bounded: snapshots a namespace's view, folds its recalls, and trims both logs.

It has no job row, since nothing waits for it: a lost request is made again as the logs grow. Each log is trimmed only
up to the compaction before, so an instance that is a little behind can still follow it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from recite.services.memory.view import MemoryView
from recite.services.notes.usage import fold_interval, pack_totals, read_recalls
from recite.services.notes.view import NotesView
from recite.services.runtime import Runtime
from recite.store.budget import COPIES_TO_SAVE
from recite.store.contention import retry_on_conflict
from recite.store.journal import settled_head
from recite.store.keys import Namespace
from recite.store.log import Head, entry_key
from recite.store.note_items import USAGE, UsagePart, recall_key, usage_key
from recite.store.replica import Replica
from recite.store.snapshots import Arrays, backlog, describe, interval, snapshot_prefix
from recite.store.table import Delete, Table, key_of, read_range

# Past this share of slots that are no longer used, the view is built afresh.
MAX_WASTE = 0.25


def compact(runtime: Runtime, namespace: Namespace) -> None:
    has_notes = namespace.kind in ("notes", "pool")
    _snapshot(runtime, namespace, partial(NotesView if has_notes else MemoryView, runtime.model))
    if has_notes:
        _fold_recalls(runtime, namespace)


def _snapshot(runtime: Runtime, namespace: Namespace, new_view: Callable[[], Any]) -> None:
    def look(replica: Replica[Any]) -> tuple[Head, dict[str, Any], Arrays] | None:
        head, is_due = replica.head, backlog(replica.head) >= interval(replica.view)
        runtime.replicas.make_room((COPIES_TO_SAVE - 1) * replica.view.nbytes)
        if head.erasing or not (is_due or (head.snapshot and not runtime.snapshots.restore(head, new_view()))):
            return None
        if replica.view.waste > MAX_WASTE:
            replica.catch_up(from_rows=True)
        return Head.of(replica.head.serialize()), describe(namespace, replica.head, replica.view), replica.view.dump()

    taken = runtime.replicas.read(namespace, new_view, look)
    if taken is None:
        return
    seen, snapshot, arrays = taken
    runtime.snapshots.save(snapshot["key"], arrays)
    trimmed = max(seen.trimmed, seen.snapshot["seq"] if seen.snapshot else 0)
    if not _publish(runtime.table, namespace, seen, snapshot=snapshot, trimmed=trimmed):
        runtime.blobs.delete_prefix(snapshot["key"])
        return
    for key in set(runtime.blobs.under(snapshot_prefix(namespace))) - {snapshot["key"]}:
        runtime.blobs.delete_prefix(key)
    _trim(runtime.table, namespace, entry_key(namespace, 0).sk, entry_key(namespace, trimmed).sk)


def _fold_recalls(runtime: Runtime, namespace: Namespace) -> None:
    def look(replica: Replica[NotesView]) -> tuple[Head, int, list[UsagePart]] | None:
        read_recalls(replica)
        if replica.view.recalls_read - replica.head.recalls_folded < fold_interval(replica.view):
            return None
        return Head.of(replica.head.serialize()), replica.view.recalls_read, pack_totals(replica)

    folded = runtime.replicas.read(namespace, partial(NotesView, runtime.model), look)
    if folded is None:
        return
    table, (seen, position, parts) = runtime.table, folded
    for part in parts:
        table.transact([part.put()])
    if _publish(table, namespace, seen, recalls_folded=position, recalls_trimmed=seen.recalls_folded):
        _trim(table, namespace, USAGE, usage_key(namespace, seen.epoch, position).sk)
        _trim(table, namespace, *(recall_key(namespace, seen.epoch, seq).sk for seq in (0, seen.recalls_folded)))
    elif settled_head(table, namespace).epoch != seen.epoch:
        _trim(table, namespace, parts[0].sk, parts[-1].sk)


@retry_on_conflict
def _publish(table: Table, namespace: Namespace, seen: Head, **marks: Any) -> bool:
    """Record the marks on the head, unless an erasure or another compaction has come between."""
    head = settled_head(table, namespace)
    watched = ("epoch", "erasing", "erasures", "snapshot", "recalls_folded")
    if any(getattr(head, name) != getattr(seen, name) for name in watched):
        return False
    for name, value in marks.items():
        setattr(head, name, value)
    table.transact([head.put_if_unchanged()])
    return True


def _trim(table: Table, namespace: Namespace, low: str, high: str) -> None:
    """One row at a time, which DynamoDB charges half as much for as for a transaction."""
    for row in read_range(table, namespace.pk, low, high):
        table.transact([Delete(key_of(row))])
