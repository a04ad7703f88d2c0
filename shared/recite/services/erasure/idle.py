"""Starts the erasure of a session only if nothing is written to it meanwhile.

Writers leave no one row that a transaction could check. So the session is closed first and judged again, now that no
write can arrive, and then either loses its label or reopens. The job's row records each move, in case it dies between.
"""

from collections.abc import Callable

from recite.services.jobs.states import unfinished_job
from recite.services.runtime import Runtime
from recite.store.contention import retry_on_conflict
from recite.store.counters import add_to
from recite.store.directory import register
from recite.store.inbox_items import inbox
from recite.store.job_items import JobItem
from recite.store.journal import settled_head
from recite.store.keys import Namespace
from recite.store.label_items import MEMBER, LabelItem, label_key, transcript
from recite.store.log import read_head
from recite.store.table import Table, key_of, read_prefix


@retry_on_conflict
def take_if_idle(runtime: Runtime, started: JobItem, is_idle: Callable[[LabelItem], bool]) -> bool:
    """Returns whether the session is now the job's to erase."""
    table, job = runtime.table, unfinished_job(runtime, started)
    if job is None or "label" not in job.params:
        return job is not None
    session = transcript(job.account, job.params["session"])
    head = read_head(table, session)
    label = LabelItem.find(table, label_key(job.account, "sessions", job.params["label"]))
    if not head.erasing:
        if label is None or not is_idle(label):
            return False
        head.erasing = True
        closed = head.put_if_unchanged()
        job.params["closed"] = head.guard
        table.transact([closed, register(session), job.put_if_unchanged()])
    elif head.guard != job.params.get("closed"):
        # Another erasure has closed it.
        return False
    settle_inboxes(table, session)
    if label is None or not is_idle(label):
        table.transact([head.delete_if_unchanged()])
        return False
    del job.params["label"]
    uncounted = add_to(table, job.account, "sessions", -1)
    table.transact([head.check_unchanged(), label.delete_if_unchanged(), uncounted, job.put_if_unchanged()])
    return True


def settle_inboxes(table: Table, session: Namespace) -> bool:
    """A write that was accepted before the session closed may still be in its journal."""
    for row in read_prefix(table, session.key(MEMBER)):
        settled_head(table, inbox(session.account, key_of(row).sk.removeprefix(MEMBER)))
    return False
