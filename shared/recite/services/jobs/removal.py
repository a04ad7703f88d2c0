"""Erases whole namespaces, with the rows elsewhere that point into them."""

from functools import partial

from recite.services.runtime import Runtime
from recite.store import snapshots
from recite.store.clearing import reopen, sweep_page
from recite.store.inbox_items import SEAT, WRITE, SeatItem, WriteItem, idempotency_key, inbox, seat_key, sent_key
from recite.store.job_items import failed_key
from recite.store.keys import Namespace
from recite.store.label_items import MEMBER, member_key
from recite.store.log import read_head
from recite.store.memory_items import CLAIM, claim_pointer_key
from recite.store.note_items import NOTE, NoteItem, authored_key, locator_key
from recite.store.table import Key, Row, key_of


def erase_some(runtime: Runtime, *namespaces: Namespace) -> bool:
    """Take one step in emptying closed namespaces, and return whether more are needed.

    They are swept in order, and none reopens until all are empty.
    """
    if any(sweep_page(runtime.table, namespace, partial(pointing_at, namespace)) for namespace in namespaces):
        return True
    for namespace in reversed(namespaces):
        # One with few rows never had a snapshot, so deleting a small pool needs no call to S3.
        if read_head(runtime.table, namespace).rows >= snapshots.MIN_ROWS:
            runtime.blobs.delete_prefix(snapshots.snapshot_prefix(namespace))
        reopen(runtime.table, namespace)
    return False


def pointing_at(namespace: Namespace, row: Row) -> list[Key]:
    account, sk = namespace.account, key_of(row).sk
    if namespace.kind == "pool" and sk.startswith(NOTE):
        note = NoteItem.of(row)
        return [locator_key(account, note.id), authored_key(account, note.author, namespace.label)]
    if namespace.kind == "memory" and sk.startswith(CLAIM):
        return [claim_pointer_key(account, sk.removeprefix(CLAIM))]
    if namespace.kind == "inbox" and sk.startswith(WRITE):
        write = WriteItem.of(row)
        replay = [idempotency_key(account, write.idempotency)] if write.idempotency else []
        return [
            *replay,
            *(sent_key(namespace, write.session_id, each) for each in write.id_hashes or ()),
            failed_key(account, namespace.label, write.event_id),
            write.turn(namespace, hidden=True).address,
            member_key(account, write.session_id, write.peer_id),
        ]
    if namespace.kind == "inbox" and sk.startswith(SEAT):
        seat = SeatItem.of(row)
        return [member_key(account, seat.session_id, seat.peer_id)]
    if namespace.kind == "transcript" and sk.startswith(MEMBER):
        return [seat_key(inbox(account, sk.removeprefix(MEMBER)), namespace.label)]
    return []
