"""The job that erases a session: its messages, and from each peer's memory whatever came from them."""

from functools import partial

from recite.services.erasure.evidence import forget_evidence, scrub_history
from recite.services.erasure.leftovers import discard_copies, remove_leftovers
from recite.services.jobs.removal import erase_some, pointing_at
from recite.services.jobs.steps import Progress, in_stages, run_steps
from recite.services.memory.view import write_memory
from recite.services.runtime import Runtime
from recite.store.batches import apply_in_batches
from recite.store.inbox_items import inbox, message_key, write_key
from recite.store.job_items import JobItem
from recite.store.journal import settled_head
from recite.store.keys import Namespace
from recite.store.label_items import MEMBER, TURN, TurnItem, transcript
from recite.store.memory_items import memory
from recite.store.table import FIRST, LAST, Delete, key_of, read_prefix

WRITES_A_STEP = 50


def erase_session(runtime: Runtime, job: JobItem) -> None:
    session = transcript(job.account, job.params["session"])
    # A derivation commits only while its write exists, so once the writes are gone, what is forgotten stays so.
    stages = in_stages(
        lambda _: _settle_inboxes(runtime, session),
        lambda _: _erase_writes(runtime, session),
        partial(_erase_from_peers, runtime, session),
        lambda _: erase_some(runtime, session),
        lambda _: remove_leftovers(runtime),
    )
    run_steps(runtime, job, stages)


def _settle_inboxes(runtime: Runtime, session: Namespace) -> bool:
    """A write that was accepted before the session closed may still be in its journal."""
    for row in read_prefix(runtime.table, session.key(MEMBER)):
        settled_head(runtime.table, inbox(session.account, key_of(row).sk.removeprefix(MEMBER)))
    return False


def _erase_writes(runtime: Runtime, session: Namespace) -> bool:
    turns = [TurnItem.of(row) for row in runtime.table.query(session.pk, TURN, TURN + LAST, limit=WRITES_A_STEP).rows]
    for turn in turns:
        namespace = inbox(session.account, turn.peer)
        address = write_key(namespace, turn.event_id)
        write = runtime.table.get(address)
        # The session's own rows lead to the rest, so they go last.
        pointers = [key for key in pointing_at(namespace, write) if key.pk != session.pk] if write else []
        messages = (message_key(namespace, turn.event_id, position) for position in range(turn.size))
        apply_in_batches(runtime.table, map(Delete, [*pointers, address, *messages, turn.address]))
    return bool(turns)


def _erase_from_peers(runtime: Runtime, session: Namespace, progress: Progress) -> bool:
    members = runtime.table.query(session.pk, MEMBER + progress.get("peer", "") + FIRST, MEMBER + LAST, limit=1).rows
    if not members:
        return False
    account, peer = session.account, key_of(members[0]).sk.removeprefix(MEMBER)
    if write_memory(runtime, account, peer, partial(forget_evidence, runtime, session.label)):
        return True
    # The position is of no use for another peer, should this one be erased meanwhile.
    after = progress.get("history", {}).get(peer, "")
    if reached := write_memory(runtime, account, peer, partial(scrub_history, after)):
        progress["history"] = {peer: reached}
    else:
        discard_copies(runtime, inbox(account, peer), memory(account, peer))
        progress["peer"] = peer
    return True
