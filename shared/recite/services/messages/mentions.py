"""A write's messages as passages, and as mentions: by the reader, by a language model, or word for word."""

import json
from datetime import date
from typing import Any, NamedTuple

from recite.domain.candidates import Candidate
from recite.extraction import statements
from recite.extraction.context import Said
from recite.extraction.own_words import untagged
from recite.extraction.prompt import Turn
from recite.extraction.requests import CONTEXT_CHARACTERS
from recite.services.jobs.states import JobFailed
from recite.services.memory.statements import mention_of, passages_of, word_for_word
from recite.services.messages.proposing import Proposer
from recite.services.messages.surroundings import Surroundings
from recite.services.runtime import Runtime
from recite.services.telemetry import log_failure
from recite.store.inbox_items import MessageItem, WriteItem
from recite.store.job_items import JobItem
from recite.store.keys import Namespace
from recite.store.memory_items import MentionItem, PassageItem, memory
from recite.text.periods import day_of

# Both are shared equally by the user's messages, and keep the largest write inside the worker's time.
MAX_CLAIMS_A_WRITE = 2000
MAX_CHARACTERS_A_WRITE = 400_000
COPIED_METADATA_BYTES = 256
"""Up to this size a copy in each claim is cheaper than reading the write."""
NO_READER = "The reader is off, so each statement was kept unjudged and none replaced another. See RECITE_READER."


class Derived(NamedTuple):
    mentions: list[MentionItem]
    warnings: list[str]
    by_reader: bool = False


def passages_in(runtime: Runtime, namespace: Namespace, write: WriteItem, message: MessageItem) -> list[PassageItem]:
    fields = {"role": message.role, "written": write.written, "held": write.quarantine is not None}
    return list(passages_of(runtime, namespace, message.id, message.content, 0, **fields, **_where(write, message)))


def mentions_in(
    runtime: Runtime, job: JobItem, write: WriteItem, messages: list[MessageItem], around: Surroundings
) -> Derived:
    """Only what the user said becomes a claim."""
    namespace, model, settings = (
        memory(job.account, job.target),
        runtime.language_model,
        runtime.settings.language_model,
    )
    if model and settings and write.infer and messages:
        by_position = {message.position: message for message in messages}

        def mention_in(position: int, candidate: Candidate) -> MentionItem:
            return _mention(namespace, write, by_position[position], candidate)

        shown = (each for each in around.before[-1:] if each.role in ("user", "assistant"))
        words = untagged(around.last_words)[-CONTEXT_CHARACTERS:]
        before = next((Turn(-1, each.role, each.speaker, 0, words) for each in shown), None)
        turns = [Turn(each.position, each.role, each.name, 0, each.content) for each in messages]
        days = {each.position: _said_on(write, each) for each in messages}
        labels = {each.position: each.label for each in messages}
        proposer = Proposer(runtime, model, namespace, days, labels, mention_in)
        return Derived(*proposer.propose(turns, before, deadline=job.updated_at + 1000 * settings.seconds))

    spoken = [message for message in messages if message.role == "user"]
    derived = Derived([], [NO_READER] if spoken and not runtime.reader else [], write.infer and bool(runtime.reader))
    for message in spoken:
        most, length = MAX_CLAIMS_A_WRITE // len(spoken), MAX_CHARACTERS_A_WRITE // len(spoken)
        mentions = read_message(runtime, namespace, write, message, around, length)
        if len(mentions) > most or (write.infer and len(message.content) > length):
            kept = min(most, len(mentions))
            derived.warnings.append(
                f"Only the first {kept} statements of {message.label} became claims. All is searched."
            )
        derived.mentions.extend(mentions[:most])
    return derived


def read_message(
    runtime: Runtime,
    namespace: Namespace,
    write: WriteItem,
    message: MessageItem,
    around: Surroundings,
    length: int | None = None,
) -> list[MentionItem]:
    reader, said = runtime.reader, Said(message.id, message.role, message.name, 0, message.content[:length])
    try:
        if message.claim_id:
            candidates = [word_for_word(reader, message.content)]
        else:
            candidates = statements.extract(reader, said, around.leading_to(message.id), _said_on(write, message))
    except Exception as error:
        log_failure(error)
        reason = f"The reader could not read {message.label} ({type(error).__name__})."
        raise JobFailed("extraction_failed", reason, retryable=True) from error
    return [_mention(namespace, write, message, candidate, compared=True) for candidate in candidates]


def _mention(
    namespace: Namespace, write: WriteItem, message: MessageItem, candidate: Candidate, compared: bool = False
) -> MentionItem:
    extras: dict[str, Any] = {
        "claim_id": message.claim_id,
        "authority": "derived_memory" if write.infer else "stated_memory",
        "compared": compared,
    }
    is_small = len(json.dumps(write.metadata)) <= COPIED_METADATA_BYTES
    extras |= {"metadata": write.metadata} if is_small else {"metadata_of": write.event_id}
    return mention_of(namespace, message.id, message.content, candidate, **_where(write, message) | extras)


def _said_on(write: WriteItem, message: MessageItem) -> date:
    return day_of(message.said_at, write.utc_offset_of(message))


def _where(write: WriteItem, message: MessageItem) -> dict[str, Any]:
    return {
        "message_id": message.id,
        "event_id": write.event_id,
        "session_id": write.session_id,
        "agent_id": write.agent_id,
        "speaker": message.name,
        "said_at": message.said_at,
        "utc_offset": write.utc_offset_of(message),
        "position": message.position,
    }
