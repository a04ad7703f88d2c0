"""Recognises a message that is sent again, by the caller's own id for it."""

from collections.abc import Iterable
from typing import NamedTuple

from recite.store.inbox_items import MessageItem, SentItem, message_key, sent_key
from recite.store.job_items import JobItem, job_key
from recite.store.keys import Namespace
from recite.store.table import Table


class Earlier(NamedTuple):
    message: MessageItem
    job: JobItem | None = None
    """None if it is in the same write, or in one that an import has yet to finish."""


def sent_before(table: Table, said: Namespace, session_id: str, id_hashes: Iterable[str]) -> dict[str, Earlier]:
    """Read the inbox's head first and commit against it: every write and erasure of these rows moves it."""
    keys = {sent_key(said, session_id, each): each for each in id_hashes}
    found = {keys[key]: SentItem.of(row) for key, row in table.batch_get(list(keys)).items()} if keys else {}
    places = {
        name: (message_key(said, each.event_id, each.position), job_key(said.account, each.event_id))
        for name, each in found.items()
    }
    rows = table.batch_get(list({key for pair in places.values() for key in pair})) if places else {}
    # A release that knows no ids erases a message and leaves the row that points at it.
    return {
        name: Earlier(MessageItem.of(rows[message]), JobItem.of(rows[job]) if job in rows else None)
        for name, (message, job) in places.items()
        if message in rows
    }
