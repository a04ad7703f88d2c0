"""A session's messages in the order in which they were said."""

from collections.abc import Iterator

from recite.api.v1.basics import Page, Paged, page_of
from recite.api.v1.messages import Message
from recite.domain.access import Caller
from recite.services.messages.sessions import require_session
from recite.services.runtime import Runtime
from recite.store.inbox_items import MessageItem, WriteItem, inbox, message_key, write_key
from recite.store.job_items import JobItem, JobPointer, failed_key
from recite.store.journal import settle
from recite.store.keys import digest
from recite.store.label_items import MEMBER, TURN, TurnItem, transcript
from recite.store.table import Action, Delete, Key, Table, key_of, read_prefix

MESSAGES_A_READ = 100


def list_messages(runtime: Runtime, caller: Caller, session_id: str, asked: Paged) -> Page[Message]:
    caller.require("memory.read")
    require_session(runtime, caller, session_id)
    caller, own = caller.confined(), caller.peer_id and digest(caller.peer_id)
    session = transcript(caller.account, digest(session_id))
    members = (key_of(row).sk.removeprefix(MEMBER) for row in read_prefix(runtime.table, session.key(MEMBER)))
    # A large write may be acknowledged while its turn is still in a journal.
    settle(runtime.table, (inbox(caller.account, peer) for peer in ([own] if own else members)))
    rows = read_prefix(runtime.table, session.key(TURN))
    turns = [turn for turn in map(TurnItem.of, rows) if not turn.hidden and own in (None, turn.peer)]
    places = sorted(
        (moment, turn.event_id, position, turn.peer) for turn in turns for position, moment in enumerate(turn.moments())
    )
    keys = [
        message_key(inbox(caller.account, peer), event_id, position)
        for _, event_id, position, peer in places[asked.start : asked.end]
    ]
    return page_of(load_messages(runtime.table, keys), len(places), asked)


def load_messages(table: Table, keys: list[Key]) -> Iterator[Message]:
    """Those that an erasure has removed meanwhile are left out."""
    for start in range(0, len(keys), MESSAGES_A_READ):
        batch = keys[start : start + MESSAGES_A_READ]
        rows = table.batch_get(batch)
        for item in (MessageItem.of(rows[key]) for key in batch if key in rows):
            yield Message(**item.fields, created_at=item.said_at)


def find_write(runtime: Runtime, job: JobItem) -> WriteItem | None:
    """None if the job is of another kind, or its write was erased."""
    return WriteItem.find(runtime.table, write_key(inbox(job.account, job.target), job.id))


def show_in_transcript(runtime: Runtime, job: JobItem, *, shown: bool, release: bool = False) -> list[Action]:
    """The actions that show or hide a job's messages. A write stays hidden until its quarantine is released."""
    write = find_write(runtime, job)
    if write is None:
        return []
    if release:
        write.quarantine = None
    turn = write.turn(inbox(job.account, job.target), hidden=not shown or write.quarantine is not None)
    return [write.put_if_unchanged(), turn.put(), failure_mark(job, write, failed=not shown)]


def failure_mark(job: JobItem, write: WriteItem, *, failed: bool) -> Action:
    key = failed_key(job.account, job.target, job.id)
    mark = JobPointer.at(
        key, account=job.account, job_id=job.id, target=job.target, since=max(write.dates or [write.said_at])
    )
    return mark.put() if failed else Delete(key)
