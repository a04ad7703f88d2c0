"""The jobs that erase a session, or one peer's part of it: the messages, and whatever in memory came from them."""

from collections.abc import Callable
from functools import partial

from recite.services.erasure.evidence import forget_evidence, scrub_history
from recite.services.erasure.idle import settle_inboxes, take_if_idle
from recite.services.erasure.leftovers import discard_copies, remove_leftovers
from recite.services.jobs.removal import erase_some, pointing_at
from recite.services.jobs.steps import Progress, Step, in_stages, only_while, run_steps
from recite.services.memory.view import write_memory
from recite.services.runtime import Runtime
from recite.store.batches import apply_in_batches
from recite.store.contention import retry_on_conflict
from recite.store.inbox_items import inbox, message_key, seat_key, write_key
from recite.store.job_items import JobItem
from recite.store.keys import Namespace
from recite.store.label_items import MEMBER, TURN, LabelItem, MemberItem, TurnItem, label_key, transcript
from recite.store.log import read_head
from recite.store.memory_items import memory
from recite.store.table import FIRST, LAST, Delete, Table, key_of

WRITES_A_STEP = 50


def erase_session(runtime: Runtime, job: JobItem) -> None:
    run_steps(runtime, job, _whole(runtime, transcript(job.account, job.params["session"])))


def erase_idle_session(runtime: Runtime, job: JobItem, is_idle: Callable[[LabelItem], bool]) -> None:
    if take_if_idle(runtime, job, is_idle):
        erase_session(runtime, job)
    else:
        run_steps(runtime, job, lambda _: False)


def erase_part(runtime: Runtime, job: JobItem) -> None:
    """Only the job's peer is shut out meanwhile. The session itself goes with its last peer."""
    table, peer, session = runtime.table, job.target, transcript(job.account, job.params["session"])

    def is_leaving() -> bool:
        member = MemberItem.find(table, session.key(MEMBER + peer))
        return member is not None and member.erasure == job.id

    def leave(_: Progress) -> bool:
        disown(table, job.account, job.params["label"], peer)
        table.transact([Delete(session.key(MEMBER + peer)), Delete(seat_key(inbox(job.account, peer), session.label))])
        return False

    def is_empty(label: LabelItem) -> bool:
        # A key can let itself into any session, and must not erase what the account has noted on it.
        if job.params["guest"] and label.metadata:
            return False
        return not table.query(session.pk, MEMBER, MEMBER + LAST, limit=1).rows

    stages = in_stages(
        lambda _: settle_inboxes(table, session),
        only_while(is_leaving, partial(_erase_writes, runtime, session, peer)),
        only_while(is_leaving, partial(_erase_from_peer, runtime, session, peer)),
        only_while(is_leaving, leave),
        lambda _: take_if_idle(runtime, job, is_empty) and erase_some(runtime, session),
        lambda _: remove_leftovers(runtime),
    )
    run_steps(runtime, job, stages)


@retry_on_conflict
def disown(table: Table, account: str, session_id: str, peer: str) -> None:
    """A session that a peer's own key created has that peer's words as its metadata."""
    label = LabelItem.find(table, label_key(account, "sessions", session_id))
    if label and label.creator == peer:
        label.creator, label.metadata = None, {}
        table.transact([label.put_if_unchanged()])


def _whole(runtime: Runtime, session: Namespace) -> Step:
    def is_closed() -> bool:
        return read_head(runtime.table, session).erasing

    # A derivation commits only while its write exists, so once the writes are gone, what is forgotten stays so.
    return in_stages(
        lambda _: settle_inboxes(runtime.table, session),
        only_while(is_closed, partial(_erase_writes, runtime, session, None)),
        only_while(is_closed, partial(_erase_from_peers, runtime, session)),
        lambda _: erase_some(runtime, session),
        lambda _: remove_leftovers(runtime),
    )


def _erase_writes(runtime: Runtime, session: Namespace, peer: str | None, progress: Progress) -> bool:
    after = progress.pop("turn", TURN) + FIRST
    turns = list(map(TurnItem.of, runtime.table.query(session.pk, after, TURN + LAST, limit=WRITES_A_STEP).rows))
    for turn in (turn for turn in turns if peer in (None, turn.peer)):
        namespace = inbox(session.account, turn.peer)
        address = write_key(namespace, turn.event_id)
        write = runtime.table.get(address)
        # The session's own rows lead to the rest, so they go last.
        pointers = [key for key in pointing_at(namespace, write) if key.pk != session.pk] if write else []
        messages = (message_key(namespace, turn.event_id, position) for position in range(turn.size))
        apply_in_batches(runtime.table, map(Delete, [*pointers, address, *messages, turn.address]))
    if turns:
        progress["turn"] = turns[-1].sk
    return bool(turns)


def _erase_from_peers(runtime: Runtime, session: Namespace, progress: Progress) -> bool:
    members = runtime.table.query(session.pk, MEMBER + progress.get("peer", "") + FIRST, MEMBER + LAST, limit=1).rows
    if not members:
        return False
    peer = key_of(members[0]).sk.removeprefix(MEMBER)
    if not _erase_from_peer(runtime, session, peer, progress):
        progress["peer"] = peer
    return True


def _erase_from_peer(runtime: Runtime, session: Namespace, peer: str, progress: Progress) -> bool:
    account = session.account
    if write_memory(runtime, account, peer, partial(forget_evidence, runtime, session.label)):
        return True
    # The position is of no use for another peer, should this one be erased meanwhile.
    after = progress.get("history", {}).get(peer, "")
    if reached := write_memory(runtime, account, peer, partial(scrub_history, after)):
        progress["history"] = {peer: reached}
        return True
    discard_copies(runtime, inbox(account, peer), memory(account, peer))
    return False
