"""A visit applies one account's retention: it walks the account's own lists, and starts a job for what has expired.

It needs no index that writers would have to keep, so it also finds what any earlier release stored. It has no job
row: the sweep wakes it until it has moved the account's next visit.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial

from recite.domain.clock import DAY
from recite.services.erasure.expiry import SESSION_JOB, visit_session, visit_source
from recite.services.jobs.states import enqueue, find_job, send_wakeup
from recite.services.jobs.steps import SLICE_MS
from recite.services.jobs.sweep import visit_wakeup
from recite.services.runtime import Runtime
from recite.services.sources.records import ERASURE_JOB
from recite.store.account_items import AccountItem, read_account
from recite.store.job_items import JobPointer, stuck_key
from recite.store.keys import account_partition
from recite.store.label_items import LabelItem
from recite.store.source_items import SourceItem, source_key
from recite.store.table import FIRST, LAST, Conflict, read_prefix, read_range

# The rest waits for the next sweep, so that a backlog never crowds out the account's writes.
ERASURES_A_SWEEP = 500
# The more a visit had to read, the longer until the next, which bounds what a large account costs.
REST_MS_AN_ITEM = 1000

Visits = Iterator[tuple[str, Callable[[], int]]]
"""Each position of a list, with the call that visits what lies there."""


@dataclass
class Walk:
    began: int
    oldest: int
    """Nothing that was kept had its last write before this."""
    part: int = 0
    position: str = FIRST
    items: int = 0


def apply_retention(runtime: Runtime, name: str) -> None:
    account, now = read_account(runtime.table, name), runtime.clock()
    cutoff = account.cutoff(now)
    if cutoff is None or account.visit_at is None or account.visit_at > now:
        return
    # What it had read has changed, or another delivery has moved on. The visit stays due, so nothing is lost.
    with suppress(Conflict):
        if not account.walk:
            _retry_failures(runtime, name)
        _walk(runtime, account, cutoff, Walk(**account.walk or {"began": now, "oldest": now}))


def _walk(runtime: Runtime, account: AccountItem, cutoff: int, walk: Walk) -> None:
    now, expired, items = runtime.clock(), 0, walk.items
    for part in PARTS[walk.part :]:
        for position, visit in part(runtime, account, cutoff, walk.position):
            is_late = walk.items > items and runtime.clock() > now + SLICE_MS
            if is_late or expired == ERASURES_A_SWEEP:
                account.walk = asdict(replace(walk, position=position))
                runtime.table.transact(account.save_all(now))
                if is_late:
                    runtime.send(visit_wakeup(account.name))
                return
            walk.items += 1
            if (written := visit()) > cutoff:
                walk.oldest = min(walk.oldest, written)
            else:
                expired += 1
        walk.part, walk.position = walk.part + 1, FIRST
    first_expiry = walk.oldest + (account.retention_days or 0) * DAY
    account.walk = {}
    rested = now + walk.items * REST_MS_AN_ITEM
    runtime.table.transact(account.save_all(min(max(first_expiry, rested), walk.began + DAY)))


def _sessions(runtime: Runtime, account: AccountItem, cutoff: int, start: str) -> Visits:
    for label in map(LabelItem.of, read_range(runtime.table, account_partition(account.name, "sessions"), start, LAST)):
        yield label.sk, partial(visit_session, runtime, account, cutoff, label)


def _private_sources(runtime: Runtime, account: AccountItem, cutoff: int, start: str) -> Visits:
    pk, prefix = source_key(account.name, "", private=True)
    for source in map(SourceItem.of, read_range(runtime.table, pk, prefix + start, prefix + LAST)):
        yield source.id, partial(visit_source, runtime, account, cutoff, source)


PARTS = [_sessions, _private_sources]


def _retry_failures(runtime: Runtime, account: str) -> None:
    """Nobody was given these events to watch, and what they have half erased is in no list any more."""
    for pointer in map(JobPointer.of, read_prefix(runtime.table, stuck_key(account, ""))):
        job = (
            find_job(runtime, account, pointer.job_id) if pointer.target.startswith(("session-", "sources-")) else None
        )
        if job and job.kind in (SESSION_JOB, ERASURE_JOB) and not job.unfinished:
            runtime.table.transact(enqueue(runtime, job))
            send_wakeup(runtime, job)
