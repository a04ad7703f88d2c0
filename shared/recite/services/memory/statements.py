"""Turns text into the rows that are searched and reconciled."""

from collections.abc import Iterator
from typing import Any

from recite.domain.candidates import Candidate
from recite.domain.spans import into_passages
from recite.services.memory.view import searched_text
from recite.services.runtime import Runtime
from recite.store.inbox_items import WriteItem
from recite.store.keys import Namespace, digest
from recite.store.memory_items import (
    MENTION,
    PASSAGE,
    AttachmentItem,
    MentionItem,
    PassageItem,
    attachment_key,
    quote_key,
)
from recite.text.sentences import split_sentences


def passages_of(
    runtime: Runtime, namespace: Namespace, origin: str, text: str, offset: int = 0, **where: Any
) -> Iterator[PassageItem]:
    """`origin` is the id of the message or source, in which `text` starts at `offset`. `where` gives the rest."""
    for sentences in into_passages(text, split_sentences(text)):
        start, end = sentences[0][0], sentences[-1][1]
        yield PassageItem.at(
            quote_key(namespace, PASSAGE, origin, offset + start),
            start=offset + start,
            text=text[start:end],
            sentences=[(first - start, last - start) for first, last in sentences],
            model=runtime.model,
            vectors=runtime.embed(searched_text(where.get("speaker"), text[start:end])),
            **where,
        )


def mention_of(namespace: Namespace, origin: str, text: str, candidate: Candidate, **where: Any) -> MentionItem:
    excerpt = text[candidate.start : candidate.end]
    subject = ("topic", candidate.topic) if candidate.topic else ("statement", candidate.identity)
    return MentionItem.at(
        quote_key(namespace, MENTION, origin, candidate.start),
        start=candidate.start,
        text=excerpt,
        content=None if candidate.content == excerpt else candidate.content,
        group=digest("\n".join([(where.get("speaker") or "").casefold(), *subject])),
        identity=digest(candidate.identity),
        value=sorted(digest(word)[:12] for word in candidate.value) if candidate.topic else [],
        negated=candidate.negated and candidate.topic is not None,
        happened_at=candidate.happened_at,
        categories=list(candidate.categories),
        **where,
    )


def attachments_of(namespace: Namespace, write: WriteItem) -> list[AttachmentItem]:
    where = {"session_id": write.session_id, "said_at": write.said_at}
    return [
        AttachmentItem.at(attachment_key(namespace, write.event_id, source_id), source_id=source_id, **where)
        for source_id in write.source_ids
    ]


def word_for_word(text: str, identity: str) -> Candidate:
    return Candidate(0, len(text), text, identity)
