"""The job behind a write: it makes the messages searchable and derives their claims, in one commit."""

from datetime import datetime, timedelta, timezone
from functools import cache
from typing import Any

from recite.api.v1.basics import from_ms
from recite.api.v1.messages import Failure
from recite.domain.candidates import Candidate
from recite.extraction.prompt import Turn
from recite.extraction.rules import extractor
from recite.services.jobs.states import JobFailed, finish, unfinished_job
from recite.services.memory.ledger import Ledger
from recite.services.memory.statements import attachments_of, mention_of, passages_of, word_for_word
from recite.services.memory.view import Memory, searched_text, write_memory
from recite.services.messages.proposing import Proposer
from recite.services.messages.transcript import find_write
from recite.services.runtime import Runtime
from recite.services.telemetry import log_failure
from recite.store.inbox_items import MESSAGE, MessageItem, WriteItem, inbox
from recite.store.job_items import JobItem
from recite.store.journal import settled_head
from recite.store.keys import Namespace
from recite.store.log import Change, read_head
from recite.store.memory_items import MentionItem, PassageItem, memory
from recite.store.table import read_prefix

MAX_CLAIMS_A_WRITE = 2000


def derive(runtime: Runtime, started: JobItem) -> None:
    namespace = memory(started.account, started.target)
    write, messages = _load(runtime, started)
    held = write.quarantine is not None
    passages = [passage for each in messages for passage in passages_in(runtime, namespace, write, each)]
    proposed, warnings = ([], []) if held else _propose(runtime, started, write, messages)
    # Embedding is slow, so it is done before the memory is locked, and once however often the commit is retried.
    embed = cache(runtime.embed)
    for mention in proposed:
        embed(searched_text(mention.speaker, mention.wording))

    def decide(opened: Memory, change: Change) -> None:
        job = unfinished_job(runtime, started)
        if job is None:
            return
        ledger = Ledger(runtime, opened, change, write.peer_id, embed)
        mentions = [MentionItem.of(mention.serialize()) for mention in proposed]
        for mention in mentions:
            ledger.put_mention(mention)
        ledger.settle()
        change.put(*passages, *([] if held else attachments_of(namespace, write)))
        job.result = {"claim_ids": list(dict.fromkeys(mention.claim_id for mention in mentions))}
        job.warnings = [*job.warnings, *warnings]
        reason = Failure(code="quarantined", message=write.quarantine, retryable=False) if write.quarantine else None
        # An erasure removes the write first, so this check keeps a late job from bringing it back.
        change.guarded.append(_require_write(runtime, job).check_unchanged())
        change.guarded += finish(runtime, job, "quarantined" if held else "succeeded", reason)

    write_memory(runtime, started.account, started.target, decide)


def passages_in(runtime: Runtime, namespace: Namespace, write: WriteItem, message: MessageItem) -> list[PassageItem]:
    fields = {"role": message.role, "written": write.written, "held": write.quarantine is not None}
    return list(passages_of(runtime, namespace, message.id, message.content, 0, **fields, **_where(write, message)))


def _load(runtime: Runtime, job: JobItem) -> tuple[WriteItem, list[MessageItem]]:
    namespace = inbox(job.account, job.target)
    settled_head(runtime.table, namespace)
    rows = list(read_prefix(runtime.table, namespace.key(f"{MESSAGE}{job.id}#")))
    return _require_write(runtime, job), [MessageItem.of(row) for row in rows]


def _require_write(runtime: Runtime, job: JobItem) -> WriteItem:
    write = find_write(runtime, job)
    if write is None or write.awaits_event or read_head(runtime.table, inbox(job.account, job.target)).erasing:
        raise JobFailed("erased", "These messages were erased before they were processed.")
    return write


def _propose(
    runtime: Runtime, job: JobItem, write: WriteItem, messages: list[MessageItem]
) -> tuple[list[MentionItem], list[str]]:
    namespace, model, settings = (
        memory(job.account, job.target),
        runtime.language_model,
        runtime.settings.language_model,
    )
    if not (model and settings and write.infer):
        return _by_rules(namespace, write, messages)
    by_position = {message.position: message for message in messages}

    def mention_in(position: int, candidate: Candidate) -> MentionItem:
        return _mention(namespace, write, by_position[position], candidate)

    turns = [Turn(each.position, each.role, each.name, 0, each.content) for each in messages]
    proposer = Proposer(runtime, model, namespace, _said(write).date(), mention_in)
    return proposer.propose(turns, deadline=job.updated_at + 1000 * settings.seconds)


def _by_rules(
    namespace: Namespace, write: WriteItem, messages: list[MessageItem]
) -> tuple[list[MentionItem], list[str]]:
    """Only what the user said becomes a claim."""
    spoken = [message for message in messages if message.role == "user"]
    most = MAX_CLAIMS_A_WRITE // max(len(spoken), 1)
    mentions: list[MentionItem] = []
    warnings = []
    turns = [message.content for message in spoken] if len({message.name for message in spoken}) > 1 else []
    for position, message in enumerate(spoken):
        candidates = _candidates(write, message, turns, position)
        if len(candidates) > most:
            warnings.append(
                f"Only the first {most} statements of messages[{message.position}] became claims. All is searched."
            )
        mentions += (_mention(namespace, write, message, each) for each in candidates[:most])
    return mentions, warnings


def _mention(namespace: Namespace, write: WriteItem, message: MessageItem, candidate: Candidate) -> MentionItem:
    extras = {
        "claim_id": message.claim_id,
        "authority": "derived_memory" if write.infer else "stated_memory",
        "metadata": write.metadata,
    }
    return mention_of(namespace, message.id, message.content, candidate, **_where(write, message) | extras)


def _said(write: WriteItem) -> datetime:
    return from_ms(write.said_at).astimezone(timezone(timedelta(seconds=write.utc_offset)))


def _candidates(write: WriteItem, message: MessageItem, turns: list[str], position: int) -> list[Candidate]:
    if message.claim_id:
        return [word_for_word(message.content, message.claim_id)]
    try:
        return extractor.extract(message.content, _said(write), turns=turns, position=position)
    except Exception as error:
        log_failure(error)
        reason = f"The extractor could not read messages[{message.position}] ({type(error).__name__})."
        raise JobFailed("extraction_failed", reason, retryable=True) from error


def _where(write: WriteItem, message: MessageItem) -> dict[str, Any]:
    return {
        "message_id": message.id,
        "event_id": write.event_id,
        "session_id": write.session_id,
        "agent_id": write.agent_id,
        "speaker": message.name,
        "said_at": write.said_at,
        "position": message.position,
    }
