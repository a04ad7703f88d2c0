"""The recall log: one small row for each recall, merged into the view when notes are read.

A worker folds the log into packed totals, which costs far less than rewriting each note that was recalled.
"""

import zlib

import numpy as np

from recite.domain.clock import END_OF_TIME
from recite.services.notes.totals import WIDTH, Totals
from recite.services.notes.view import NotesView
from recite.store.contention import retry_on_conflict
from recite.store.journal import PART_BYTES
from recite.store.note_items import RecallItem, UsagePart, recall_key, usage_key
from recite.store.replica import Replica
from recite.store.table import Conflict, read_prefix, read_range

MIN_RECALLS_A_FOLD = 200
# A fold rewrites every total, so it waits until that is little beside the recalls that it replaces.
TOTALS_A_RECALL = 50


def read_recalls(replica: Replica[NotesView]) -> None:
    view, namespace, head = replica.view, replica.namespace, replica.head
    if head.guard is None or head.erasing:
        return
    if view.recalls_read < (head.recalls_trimmed if view.recalls_read else head.recalls_folded):
        _read_totals(replica)
    low, high = (recall_key(namespace, head.epoch, seq).sk for seq in (view.recalls_read + 1, END_OF_TIME))
    recalls = [RecallItem.of(row) for row in read_range(replica.table, namespace.pk, low, high)]
    expected = (recall_key(namespace, head.epoch, seq) for seq in range(view.recalls_read + 1, END_OF_TIME))
    if any(recall.address != address for recall, address in zip(recalls, expected, strict=False)):
        raise Conflict
    view.recalled([(recall.note_ids, recall.at_time) for recall in recalls])


@retry_on_conflict
def record_recall(replica: Replica[NotesView], note_ids: list[int], now: int) -> None:
    view = replica.view
    address = recall_key(replica.namespace, replica.head.epoch, view.recalls_read + 1)
    try:
        replica.table.transact([RecallItem.at(address, at_time=now, note_ids=note_ids).put_if_unchanged()])
    except Conflict:
        replica.catch_up()
        read_recalls(replica)
        raise
    view.recalled([(note_ids, now)])
    if (view.recalls_read - replica.head.recalls_folded) % fold_interval(view) == 0:
        replica.snapshots.request(replica.namespace)


def fold_interval(view: NotesView) -> int:
    """In whole multiples, so that it seldom moves past the recall that would have met it."""
    return MIN_RECALLS_A_FOLD * max(1, len(view.usage) // (TOTALS_A_RECALL * MIN_RECALLS_A_FOLD))


def pack_totals(replica: Replica[NotesView]) -> list[UsagePart]:
    view = replica.view
    totals = view.usage.rows()
    data = zlib.compress(totals[np.isin(totals[:, 0], view.ids)].astype("<i8").tobytes())
    starts = range(0, len(data), PART_BYTES)
    keys = (usage_key(replica.namespace, replica.head.epoch, view.recalls_read, start) for start in starts)
    return [
        UsagePart.at(key, data=data[start : start + PART_BYTES], parts=len(starts))
        for key, start in zip(keys, starts, strict=True)
    ]


def _read_totals(replica: Replica[NotesView]) -> None:
    position = replica.head.recalls_folded
    rows = read_prefix(replica.table, usage_key(replica.namespace, replica.head.epoch, position))
    parts = [UsagePart.of(row) for row in rows]
    if not parts or len(parts) != parts[0].parts:
        raise Conflict
    totals = np.frombuffer(zlib.decompress(b"".join(part.data or b"" for part in parts)), "<i8")
    replica.view.replace_usage(Totals(totals.reshape(-1, WIDTH)), position)
