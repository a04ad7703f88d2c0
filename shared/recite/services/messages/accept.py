"""Accepts a write: its messages, its labels and its job are committed together, and then the worker is woken."""

import json
from collections.abc import Callable
from functools import cache

from recite.api.v1.basics import to_ms
from recite.api.v1.messages import NewMessages, Receipt, Result
from recite.domain.access import Caller
from recite.domain.clock import next_written, utc_offset_of
from recite.domain.errors import IdempotencyConflict
from recite.services.jobs.states import enqueue, find_job, new_write_job, send_wakeup
from recite.services.messages.drafting import Draft, draft
from recite.services.messages.labels import labels_for_write
from recite.services.messages.named_claims import require_claims
from recite.services.messages.repeats import sent_before
from recite.services.messages.screening import Screened, screen
from recite.services.messages.waiting import await_event
from recite.services.runtime import Runtime
from recite.services.sources.records import require_sources
from recite.store.contention import retry_on_conflict
from recite.store.inbox_items import IdempotencyItem, WriteItem, idempotency_key, inbox, write_key
from recite.store.job_items import JobItem
from recite.store.journal import commit, settled_head
from recite.store.keys import digest
from recite.store.log import Change

METADATA_MASKED = "A credential in the metadata was masked."
BRIEF_CHARACTERS = 500
"""The reader derives a write of this length in about a second."""


def add_messages(runtime: Runtime, caller: Caller, session_id: str, new: NewMessages) -> Receipt:
    began = runtime.clock()
    caller.require("memory.write")
    caller = caller.reaching(new.peer_id)
    require_sources(runtime, caller.account, new.source_ids, [new.peer_id])
    request = _request_hash(session_id, new)
    receipt, job = _commit(runtime, caller, session_id, new, request, cache(lambda: screen(new)))
    if job and job.unfinished:
        send_wakeup(runtime, job)
    if job and new.wait:
        receipt.event = await_event(runtime, job, began)
    return receipt


def _request_hash(session_id: str, new: NewMessages) -> str:
    """What earlier releases lacked is left out while unused, so that a retry across an upgrade is known.

    `wait` changes nothing that is stored, so a retry may differ in it.
    """
    fields = new.model_dump(mode="json", exclude={"messages", "wait", *([] if new.replaces else ["replaces"])})
    fields["messages"] = [message.fingerprint() for message in new.messages]
    return digest(json.dumps([session_id, fields], sort_keys=True))


def _key_hashes(caller: Caller, new: NewMessages) -> list[str]:
    """Where a retry may be recorded, the caller's own place first.

    A bound key's idempotency keys are its peer's alone, so it can neither learn of another's nor use them up.
    """
    if new.idempotency_key is None:
        return []
    spaces = ["messages", f"messages of {digest(new.peer_id)}"]
    return [digest(f"{space}#{new.idempotency_key}") for space in (reversed(spaces) if caller.peer_id else spaces)]


def _earlier_receipt(runtime: Runtime, account: str, key_hashes: list[str], request: str) -> Receipt | None:
    """The same request names the same peer, so its retry may come with either kind of key."""
    keys = [idempotency_key(account, each) for each in key_hashes]
    rows = runtime.table.batch_get(keys)
    for earlier in map(IdempotencyItem.of, rows.values()):
        if earlier.request == request:
            return Receipt.model_validate(earlier.reply)
    if keys[0] in rows:
        raise IdempotencyConflict("This idempotency_key was used for a different request. Nothing was changed.")
    return None


@retry_on_conflict
def _commit(
    runtime: Runtime,
    caller: Caller,
    session_id: str,
    new: NewMessages,
    request: str,
    screened: Callable[[], Screened],
) -> tuple[Receipt, JobItem | None]:
    account, key_hashes = caller.account, _key_hashes(caller, new)
    key_hash = next(iter(key_hashes), None)
    if key_hashes and (earlier := _earlier_receipt(runtime, account, key_hashes, request)):
        # The first attempt may have died between its commit and its wakeup, so the job is woken again.
        return earlier, find_job(runtime, account, earlier.event_id)

    namespace = inbox(account, digest(new.peer_id))
    require_claims(runtime, namespace, new.replaces)
    # Screening a large write takes seconds, so a replay, a reused key or an unknown claim is answered without it.
    messages, metadata = screened()

    head, now = settled_head(runtime.table, namespace), runtime.clock()
    # The head keeps the last position, so a peer's writes get rising positions and, if undated, rising dates.
    last = head.counts.get("written", 0)
    written = next_written(now, last + 999)
    job = new_write_job(runtime, account, namespace.label, digest(session_id))
    write = WriteItem.at(
        write_key(namespace, job.id),
        event_id=job.id,
        peer_id=new.peer_id,
        session_id=session_id,
        agent_id=new.agent_id,
        infer=new.infer,
        said_at=to_ms(new.created_at) if new.created_at else written // 1000,
        utc_offset=utc_offset_of(new.created_at) if new.created_at else 0,
        written=written,
        metadata=metadata,
        source_ids=sorted({str(each) for each in new.source_ids}),
        replaces=new.replaces or None,
        idempotency=key_hash,
    )
    known = sent_before(runtime.table, namespace, session_id, (each.id_hash for each in messages if each.id_hash))
    drafted = draft(namespace, write, messages, known, now)
    job.warnings = [*drafted.warnings, *([METADATA_MASKED] if metadata != new.metadata else [])]
    joining: dict[str, str] | None = {} if caller.peer_id else None
    change = Change(guarded=labels_for_write(runtime, account, new.peer_id, session_id, joining=joining))
    jobs = [each.job for each in known.values() if each.job]
    if jobs and not (drafted.messages or key_hash or new.source_ids):
        # Nothing is new. The commit only proves that no erasure is taking the earlier messages.
        commit(runtime.table, namespace, head, change, logged=False)
        latest = max(jobs, key=lambda each: each.created_at)
        return _receipt(new, drafted, latest.id, job.warnings, held=latest.status == "quarantined"), latest

    # A write with no messages is kept too: it has an event to poll, and its idempotency key is erased with it.
    dates = [message.said_at for message in drafted.messages]
    write.said_at, write.dates = min(dates, default=write.said_at), dates if len(set(dates)) > 1 else None
    write.size, write.quarantine = len(dates), drafted.quarantine
    receipt = _receipt(new, drafted, job.id, job.warnings, held=write.quarantine is not None)
    if sum(len(message.content) for message in drafted.messages) <= BRIEF_CHARACTERS:
        job.params["brief"] = True
    change.counts["written"] = written - last
    change.put(*drafted.messages, *(write.index(namespace, each) for each in drafted.messages if each.id_hash))
    # The transcript's row comes last, so it never points at messages that are still in the journal.
    change.put(write.turn(namespace, hidden=write.quarantine is not None))
    change.guarded += [write.put_if_unchanged(), *enqueue(runtime, job)]
    if key_hash:
        record = IdempotencyItem.at(idempotency_key(account, key_hash), request=request, reply=receipt.model_dump())
        change.guarded.append(record.put_if_unchanged())
    commit(runtime.table, namespace, head, change, logged=False)
    return receipt, job


def _receipt(new: NewMessages, drafted: Draft, event_id: str, warnings: list[str], *, held: bool) -> Receipt:
    return Receipt(
        event_id=event_id,
        results=[Result(id=each.claim_id) for each in drafted.answers if each and each.claim_id and not new.infer],
        authority="derived_memory" if new.infer else "stated_memory",
        eligibility="pending_review" if held else "eligible",
        message_ids=[each.id if each else None for each in drafted.answers],
        warnings=warnings,
        repeated=drafted.repeated,
    )
