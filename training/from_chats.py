"""The examples in a labelled chat. What is not marked is a negative, and those that serving would meet are taken."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recite.domain.spans import overlap
from recite.extraction.context import TURN_JOINT, TURNS_BACK
from recite.providers.reader.turning import Towards, turning
from recite.search.vectors import quantise
from recite.services.memory.likeness import MAX_COMPARED
from recite.services.memory.standing import LATEST
from recite.text.sentences import split_sentences
from training.chats import UNCLEAR, Chat, Claim, Turn
from training.example import Embed, Example

NEAREST_NEGATIVES = 5
RELATED_COSINES = (0.1, 0.4)
WHOLE_TURNS = 0.25
"""Ask reads a turn's excerpt as well as its claims."""


def examples_in(chat: Chat, embed: Embed, rng: random.Random) -> Iterator[Example]:
    yield from _worth_in(chat)
    yield from _echoes_in(chat, embed, rng)
    yield from pairs_in(chat, embed, rng)


def pairs_in(chat: Chat, embed: Embed, rng: random.Random) -> Iterator[Example]:
    """The examples that need only its claims and questions."""
    yield from _changes_in(chat, embed)
    yield from _answers_in(chat, embed, rng)


def unanswered(question: str, evidence: str, held_out: bool, source: str, cosine: float) -> Example:
    """Nobody labels whether what does not answer is at least related, so the cosine says how likely that is."""
    related = float(np.interp(cosine, RELATED_COSINES, (0, 1)))
    label, shares = "related" if related >= 0.5 else "neither", {"related": related, "neither": 1 - related}
    return Example("answer", question, evidence, held_out, source, label, shares=shares)


def _aimed(towards: Towards, vector: NDArray[Any]) -> NDArray[Any]:
    """Half turned. The network has learnt most of these texts, and alone it would find fewer rivals than in serving."""
    return np.frombuffer(turning(towards).halfway(quantise(vector)), np.int8) if vector.any() else vector


def _worth_in(chat: Chat) -> Iterator[Example]:
    for place, turn in enumerate(chat.turns):
        earlier = [each.text for each in chat.turns[max(place - TURNS_BACK, 0) : place]]
        if turn.from_user:
            last = chat.turns[max(place - 1, 0)]
            asked = last.text if (last.from_user, last.speaker) != (True, turn.speaker) else ""
            spans = [claim.span for claim in turn.claims]
            yield Example("worth", asked, turn.text, chat.held_out, "chat", None, {}, spans, turn.claims)
        for claim in turn.claims:
            before = TURN_JOINT.join([*earlier, turn.text[: claim.span[0]]])
            starts = [before.rfind(piece) for piece in claim.carried]
            if starts and min(starts) >= 0:
                spans = [(start, start + len(piece)) for start, piece in zip(starts, claim.carried, strict=True)]
                yield Example("carry", before, claim.text, chat.held_out, "chat", spans=spans)


def standing_before(chat: Chat) -> Iterator[tuple[Claim, list[Claim]]]:
    """Each claim, with its speaker's claims that still held when it was made, and any others that it links to."""
    standing: list[tuple[Turn, Claim]] = []
    for turn in chat.turns:
        for claim in turn.claims:
            yield claim, [old for said, old in standing if said.speaker == turn.speaker or old.number in claim.links]
            standing = [(said, old) for said, old in standing if claim.links.get(old.number) != "replaces"]
            if "same" not in claim.links.values():
                standing.append((turn, claim))


def _changes_in(chat: Chat, embed: Embed) -> Iterator[Example]:
    # A history is judged by its worst pair, so a held-out one gives as many as serving would compare.
    nearest = MAX_COMPARED + LATEST if chat.held_out else NEAREST_NEGATIVES
    for claim, standing in standing_before(chat):
        aim = _aimed("earlier", embed(claim.content))
        for rank, old in enumerate(sorted(standing, key=lambda old: -float(embed(old.content) @ aim))):
            label = claim.links.get(old.number, "holds")
            if label != UNCLEAR and (label != "holds" or rank < nearest or old is standing[-1]):
                yield Example("change", old.content, claim.content, chat.held_out, "chat", label)


def _echoes_in(chat: Chat, embed: Embed, rng: random.Random) -> Iterator[Example]:
    claims: list[Claim] = []
    latest: list[Claim] = []
    for turn in chat.turns:
        for start, end in split_sentences(turn.text) if not turn.claims else ():
            sentence = turn.text[start:end]
            nearest = max(claims, key=lambda claim: float(embed(claim.content) @ embed(sentence)), default=None)
            for claim in claims:
                marked = (
                    span for number, span in turn.echoes if number == claim.number and overlap(span, (start, end))
                )
                spans = [(max(first, start) - start, min(last, end) - start) for first, last in marked]
                if spans or (claim in latest and rng.random() < 0.3) or (claim is nearest and rng.random() < 0.2):
                    source = "reply" if claim in latest else "chat"
                    yield Example(
                        "echo", claim.content, sentence, chat.held_out, source, None, {"repeats": bool(spans)}, spans
                    )
        latest = turn.claims
        claims += turn.claims


def _answers_in(chat: Chat, embed: Embed, rng: random.Random) -> Iterator[Example]:
    turns = {claim.number: turn for turn in chat.turns for claim in turn.claims}
    for question in chat.questions:
        aim = _aimed("answer", embed(question.text))
        for rank, claim in enumerate(sorted(chat.claims, key=lambda claim: -float(embed(claim.content) @ aim))):
            if claim.number in question.answered_by or rank <= NEAREST_NEGATIVES:
                turn, whole = turns[claim.number], not claim.carried and rng.random() < WHOLE_TURNS
                text, told = (turn.text, turn.claims) if whole else (claim.content, [claim])
                if any(each.number in question.answered_by for each in told):
                    yield Example("answer", question.text, text, chat.held_out, "chat", "answers")
                else:
                    cosine = float(embed(question.text) @ embed(claim.content))
                    yield unanswered(question.text, text, chat.held_out, "chat", cosine)
