"""Accepts a write: its messages, its labels and its job are committed together, and then the worker is woken."""

import json
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from recite.api.v1.basics import to_ms
from recite.api.v1.messages import NewMessage, NewMessages, Receipt, Result
from recite.domain.access import Caller
from recite.domain.clock import is_in_future, next_written, utc_offset_of
from recite.domain.errors import IdempotencyConflict
from recite.services.jobs.states import enqueue, find_job, new_job, send_wakeup
from recite.services.memory.identifiers import new_id
from recite.services.messages.labels import labels_for_write
from recite.services.runtime import Runtime
from recite.services.sources.records import require_sources
from recite.store.contention import retry_on_conflict
from recite.store.inbox_items import (
    IdempotencyItem,
    MessageItem,
    WriteItem,
    idempotency_key,
    inbox,
    message_key,
    write_key,
)
from recite.store.job_items import JobItem
from recite.store.journal import commit, settled_head
from recite.store.keys import digest
from recite.store.log import Change
from recite.text.credentials import mask_credentials
from recite.text.injection import injection_reason
from recite.text.metadata import mask_metadata

IN_FUTURE = (
    "created_at is in the future, so nothing said before then can change these claims. "
    "If that is a mistake, withdraw them, or correct them with the right valid_at."
)


class _Screened(NamedTuple):
    masked: NewMessages
    warnings: list[str]
    quarantine: str | None


def add_messages(runtime: Runtime, caller: Caller, session_id: str, new: NewMessages) -> Receipt:
    caller.require("memory.write")
    caller = caller.reaching(new.peer_id)
    require_sources(runtime, caller.account, new.source_ids, [new.peer_id])
    request = digest(json.dumps([session_id, new.model_dump(mode="json")], sort_keys=True))
    receipt, job = _commit(runtime, caller, session_id, new, request, cache(lambda: _screen(runtime, new)))
    if job and job.unfinished:
        send_wakeup(runtime, job)
    return receipt


def _screen(runtime: Runtime, new: NewMessages) -> _Screened:
    messages, warnings = _masked(new.messages)
    metadata = mask_metadata(new.metadata)
    if metadata != new.metadata:
        warnings.append("A credential in the metadata was masked.")
    if new.created_at and is_in_future(to_ms(new.created_at), runtime.clock()):
        warnings.append(IN_FUTURE)
    masked = new.model_copy(update={"messages": messages, "metadata": metadata})
    return _Screened(masked, warnings, _quarantine(messages))


def _masked(messages: list[NewMessage]) -> tuple[list[NewMessage], list[str]]:
    masked = [mask_credentials(message.content) for message in messages]
    warnings = [f"A credential in messages[{place}] was masked." for place, (_, count) in enumerate(masked) if count]
    return [
        each.model_copy(update={"content": text}) for each, (text, _) in zip(messages, masked, strict=True)
    ], warnings


def _quarantine(messages: list[NewMessage]) -> str | None:
    for position, message in enumerate(messages):
        if reason := injection_reason(message.content) or injection_reason(message.name or ""):
            return f"messages[{position}]: {reason}"
    return None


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
    screen: Callable[[], _Screened],
) -> tuple[Receipt, JobItem | None]:
    account, key_hashes = caller.account, _key_hashes(caller, new)
    key_hash = next(iter(key_hashes), None)
    if key_hashes and (earlier := _earlier_receipt(runtime, account, key_hashes, request)):
        # The first attempt may have died between its commit and its wakeup, so the job is woken again.
        return earlier, find_job(runtime, account, earlier.event_id)

    # Screening a large write takes seconds, so a replay or a reused key is answered without it.
    new, warnings, quarantine = screen()

    namespace = inbox(account, digest(new.peer_id))
    head, now = settled_head(runtime.table, namespace), runtime.clock()
    # The head keeps the last position, so a peer's writes get rising positions and, if undated, rising dates.
    last = head.counts.get("written", 0)
    written = next_written(now, last + 999)
    job = new_job(runtime, account, "messages", namespace.label, written_in=digest(session_id))
    job.warnings = warnings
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
        size=len(new.messages),
        metadata=new.metadata,
        source_ids=sorted({str(each) for each in new.source_ids}),
        quarantine=quarantine,
        idempotency=key_hash,
    )
    messages = [
        MessageItem.at(
            message_key(namespace, job.id, position),
            id=new_id("msg"),
            position=position,
            peer_id=new.peer_id,
            said_at=write.said_at,
            claim_id=new_id("mem") if message.role == "user" and not new.infer else None,
            **dict(message),
        )
        for position, message in enumerate(new.messages)
    ]
    receipt = Receipt(
        event_id=job.id,
        results=[Result(id=message.claim_id) for message in messages if message.claim_id],
        authority="derived_memory" if new.infer else "stated_memory",
        eligibility="pending_review" if quarantine else "eligible",
        message_ids=[message.id for message in messages],
        warnings=warnings,
    )

    change = Change()
    change.counts["written"] = written - last
    # The transcript's row comes last, so it never points at messages that are still in the journal.
    change.put(*messages, write.turn(namespace, hidden=quarantine is not None))
    change.guarded += [write.put_if_unchanged(), *enqueue(runtime, job)]
    change.guarded += labels_for_write(
        runtime, account, new.peer_id, session_id, joining={} if caller.peer_id else None
    )
    if key_hash:
        record = IdempotencyItem.at(idempotency_key(account, key_hash), request=request, reply=receipt.model_dump())
        change.guarded.append(record.put_if_unchanged())
    commit(runtime.table, namespace, head, change, logged=False)
    return receipt, job
