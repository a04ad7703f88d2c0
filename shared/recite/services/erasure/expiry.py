"""What an account's retention erases. Age counts from when something was stored, never from a date that it claims."""

from recite.services.erasure.session import erase_idle_session
from recite.services.jobs.states import enqueue, new_job, send_wakeup
from recite.services.runtime import Runtime
from recite.services.sources.removal import erasing
from recite.store.account_items import AccountItem, read_account
from recite.store.inbox_items import inbox
from recite.store.job_items import JobItem, busy_key
from recite.store.keys import digest
from recite.store.label_items import TURN, LabelItem, transcript
from recite.store.log import read_head
from recite.store.source_items import SourceItem
from recite.store.table import LAST, Table, key_of, read_prefix, read_range

SESSION_JOB = "expire_session"
TURNS_A_READ = 25


def visit_session(runtime: Runtime, account: AccountItem, cutoff: int, label: LabelItem) -> int:
    """Start its erasure if it has expired. Returns a time at which it was written to, past `cutoff` if there is one."""
    written = _written(runtime.table, account.name, cutoff, label)
    session = digest(label.sk)
    target = f"session-{session}"
    if written <= cutoff and not any(read_prefix(runtime.table, busy_key(account.name, target, ""))):
        job = new_job(runtime, account.name, SESSION_JOB, target, session=session, label=label.sk)
        runtime.table.transact([account.check_unchanged(), *enqueue(runtime, job)])
        send_wakeup(runtime, job)
    return written


def visit_source(runtime: Runtime, account: AccountItem, cutoff: int, source: SourceItem) -> int:
    """The same for a private source. Any write of its peer counts, so an active customer's contract stays."""
    if source.created_at > cutoff or source.peer is None or source.erasure:
        return source.created_at
    head = read_head(runtime.table, inbox(account.name, source.peer))
    written = max(source.created_at, head.counts.get("written", 0) // 1000)
    if written <= cutoff:
        job, actions = erasing(runtime, source)
        runtime.table.transact([account.check_unchanged(), head.check_unchanged(), *actions])
        send_wakeup(runtime, job)
    return int(written)


def expire_session(runtime: Runtime, job: JobItem) -> None:
    """While the job waited, the session may have been written to, or the retention changed."""

    def has_expired(label: LabelItem) -> bool:
        cutoff = read_account(runtime.table, job.account).cutoff(runtime.clock())
        return cutoff is not None and _written(runtime.table, job.account, cutoff, label) <= cutoff

    erase_idle_session(runtime, job, has_expired)


def _written(table: Table, account: str, cutoff: int, label: LabelItem) -> int:
    """Turns lie in the order of their dates, so the last is nearly always the latest, but any one may be."""
    if label.created_at > cutoff:
        return label.created_at
    session = transcript(account, digest(label.sk))
    turns = read_range(table, session.pk, TURN, TURN + LAST, reverse=True, page_size=TURNS_A_READ)
    times = (int(key_of(turn).sk.split("#")[2]) // 1000 for turn in turns)
    return next((time for time in times if time > cutoff), label.created_at)
