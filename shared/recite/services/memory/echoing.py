"""Finds the words that repeat a claim, whoever said them and whenever, and links them to it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import regex

from recite.domain.candidates import Span
from recite.domain.spans import overlap, without
from recite.domain.wording import words_of
from recite.providers.reader.port import calibration
from recite.search.index import Index
from recite.search.top import top
from recite.services.memory.ledger import Ledger
from recite.services.memory.likeness import ECHO_SHARE, cosines, held_terms, shared_words, telling_terms
from recite.services.memory.models import Models
from recite.services.memory.view import searched_text
from recite.store.keys import digest
from recite.store.memory_items import MentionItem, PassageItem

CLAIMS_A_SENTENCE = 5
PASSAGES_A_CLAIM = 6
PAIRS_A_MESSAGE = 24
"""Past so many, and for text that the reader cannot judge, a sentence is an echo if it has most of a claim's words."""
MIN_VERBATIM_WORDS = 3
USER_ECHO_SHARE = 0.5
"""People return to a subject with news, so a user's sentence is an echo only with this share of a claim's words."""
# A passage is only a first sieve for its sentences, whose vectors it holds at a discount.
PASSAGE_MARGIN = 0.1
_WORD = regex.compile(r"\S+")
_CLAUSE = regex.compile(r"\S.*?(?:[,;:—–](?=\s)|$)", regex.DOTALL)


class Sentence(NamedTuple):
    """A sentence, or the part of one that is no claim's evidence."""

    passage: PassageItem
    start: int
    text: str


class Suspect(NamedTuple):
    mention: str
    sentence: Sentence
    likeness: float
    replies: bool


def link_passages(models: Models, ledger: Ledger, passages: Sequence[PassageItem], after: Mapping[str, str]) -> None:
    """Links passages to every claim, retired ones too. `after` gives the message that each message follows."""
    view, made = ledger.memory.view, Index()
    new = ledger.mentions(ledger.new_bases)
    for text in (searched_text(item.speaker, item.wording) for item in new):
        made.add(text, models.embed(text))
    indexes = (view.claim_index, made)
    alive, lengths = (np.concatenate([getattr(index, name) for index in indexes]) for name in ("alive", "lengths"))

    def key(slot: int) -> str:
        return (
            view.claims[view.claim_ids[slot]].basis
            if slot < len(view.claim_ids)
            else new[slot - len(view.claim_ids)].sk
        )

    def suspects(sentence: Sentence, near: list[str]) -> Iterator[Suspect]:
        vector, terms = _vector(models, sentence), telling_terms(sentence.text)
        words = np.concatenate([held_terms(index, terms) for index in indexes]) / np.maximum(lengths, 1)
        likeness = (np.concatenate([cosines(index, vector) for index in indexes]) + words) * alive
        found = {
            key(slot): float(likeness[slot])
            for slot in top(CLAIMS_A_SENTENCE, likeness)
            if likeness[slot] >= _bar(vector)
        }
        for name in {*found, *near}:
            if name in ledger.graph:
                yield Suspect(name, sentence, found.get(name, 0), name in near)

    for message_id, own in groupby(passages, lambda passage: passage.message_id or "") if alive.any() else ():
        turns = (message_id, after.get(message_id, message_id))
        near = [mention.key for turn in turns for mention in ledger.graph.of(turn)[-CLAIMS_A_SENTENCE:]]
        sentences = (sentence for passage in own for sentence in _sentences(ledger, passage))
        _link(models, ledger, [suspect for sentence in sentences for suspect in suspects(sentence, near)])
    for passage in passages:
        passage.linked = True


def link_claims(models: Models, ledger: Ledger, mentions: Sequence[str]) -> None:
    """Links new mentions to the passages that were stored before them."""
    view = ledger.memory.view
    index, shown = view.passage_index, view.passage_index.alive & ~view.passage_facts.values["held"]
    for item in ledger.mentions(mentions):
        vector, terms = models.vector(item), telling_terms(item.statement)
        likeness = (cosines(index, vector) + held_terms(index, terms) / (len(terms) or 1)) * shown
        slots = [slot for slot in top(PASSAGES_A_CLAIM, likeness) if likeness[slot] >= _bar(vector) - PASSAGE_MARGIN]
        suspects = []
        for passage in ledger.memory.fetch(
            PassageItem, (view.passage_keys[slot] for slot in slots if shown[slot])
        ).values():
            for sentence in _sentences(ledger, passage):
                alike = _cosine(vector, _vector(models, sentence)) + shared_words(item.statement, sentence.text)
                suspects += [Suspect(item.sk, sentence, alike, False)] if alike >= _bar(vector) else []
        _link(models, ledger, suspects)


def _sentences(ledger: Ledger, passage: PassageItem) -> Iterator[Sentence]:
    claimed = [
        (each.start - passage.start, each.end - passage.start) for each in ledger.graph.of(passage.message_id or "")
    ]
    for start, end in passage.sentences:
        text = passage.text[start:end]
        cuts = [
            (max(first - start, 0), last - start) for first, last in claimed if overlap((first, last), (start, end))
        ]
        for first, last in without(text, cuts):
            if telling_terms(text[first:last]):
                yield Sentence(passage, passage.start + start + first, text[first:last])


def _link(models: Models, ledger: Ledger, suspects: list[Suspect]) -> None:
    suspects.sort(key=lambda each: (-each.likeness - each.replies, each.sentence.start, ledger.graph[each.mention]))
    for place, (suspect, item) in enumerate(
        zip(suspects, ledger.mentions(each.mention for each in suspects), strict=True)
    ):
        passage, start, _ = suspect.sentence
        for first, last in _echoed(models, item, suspect, ask=place < PAIRS_A_MESSAGE):
            ledger.put_echo(
                item.sk, passage.message_id or "", start + first, start + last, digest(passage.session_id or "")
            )


def _echoed(models: Models, item: MentionItem, suspect: Suspect, *, ask: bool) -> list[Span]:
    text = suspect.sentence.text
    said, whole = words_of(item.wording), [(0, len(text))]
    if len(said) >= MIN_VERBATIM_WORDS and words_of(text)[-len(said) :] == said:
        return whole
    if suspect.sentence.passage.role == "user" and shared_words(item.text, text) < USER_ECHO_SHARE:
        return []
    judged = models.echo(item.statement, text) if ask else None
    if judged is None:
        return whole if shared_words(item.statement, text) >= ECHO_SHARE else []
    probability, spans = judged
    own = telling_terms(item.text)
    repeated = [word.span() for word in _WORD.finditer(text) if telling_terms(word[0]) & own]
    if probability < (calibration().echo_in_reply if suspect.replies and repeated else calibration().echo):
        return []
    # Once a sentence is an echo, none of the claim's own words is left in it.
    return _widened(text, [*spans, *repeated])


def _widened(text: str, spans: list[Span]) -> list[Span]:
    """A clause that is mostly echo is hidden whole, since what is left of it would say nothing, or the wrong thing."""
    widened = []
    for first, last in (clause.span() for clause in _CLAUSE.finditer(text)):
        words = [word.span() for word in _WORD.finditer(text, first, last)]
        marked = [word for word in words if any(overlap(word, span) for span in spans)]
        if 2 * len(marked) > len(words):
            widened.append((first, last))
        elif marked:
            widened.append((marked[0][0], marked[-1][1]))
    return widened


def _vector(models: Models, sentence: Sentence) -> bytes | None:
    return None if models.exhausted else models.embed_query(sentence.text)


def _bar(vector: bytes | None) -> float:
    """Without a vector, shared words are all that there is to go by."""
    return calibration().echo_likeness / (1 if vector and any(vector) else 2)


def _cosine(a: bytes | None, b: bytes | None) -> float:
    alone = Index()
    alone.add("", a)
    return float(cosines(alone, b)[0])
