"""Turns text into the rows that are searched and reconciled."""

from collections.abc import Iterator
from typing import Any

from recite.domain.candidates import Candidate, Kind
from recite.domain.spans import into_passages
from recite.domain.wording import words_of
from recite.providers.reader.port import Reader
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
from recite.text.dates import with_digits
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
    words = " ".join(words_of(with_digits(candidate.content))) or candidate.content
    return MentionItem.at(
        quote_key(namespace, MENTION, origin, candidate.start),
        start=candidate.start,
        text=excerpt,
        content=None if candidate.content == excerpt else candidate.content,
        group=digest(f"{(where.get('speaker') or '').casefold()}\n{words}"),
        identity=digest(words),
        happened_at=candidate.happened_at,
        categories=[candidate.kind],
        carried=list(candidate.carried),
        **where,
    )


def attachments_of(namespace: Namespace, write: WriteItem) -> list[AttachmentItem]:
    where = {"session_id": write.session_id, "said_at": write.said_at}
    return [
        AttachmentItem.at(attachment_key(namespace, write.event_id, source_id), source_id=source_id, **where)
        for source_id in write.source_ids
    ]


def word_for_word(reader: Reader | None, text: str) -> Candidate:
    return Candidate(0, len(text), text, kind_of(reader, text))


def kind_of(reader: Reader | None, claim: str) -> Kind:
    return reader.kind(claim) if reader and reader.reads(claim) else "fact"
