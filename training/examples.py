"""Turns the data into examples for the six tasks, and adds the negatives that nobody has to write."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from recite.domain.candidates import Span
from recite.domain.spans import overlap
from recite.extraction.context import TURN_JOINT, TURNS_BACK
from recite.providers.reader.encoding import Task
from recite.text.sentences import split_sentences
from training.chats import Chat, Claim, Turn, read_chats
from training.lines import read_lines, unbraced

NEAREST_NEGATIVES = 3
# Two random lines can be a true pair, but hardly if they are less alike than this.
UNRELATED_COSINE = 0.2
NAMES = "Amara Bruno Chen Dalia Emeka Freya Goran Hana Ivo Jun Kofi Lena Mateo Nia Omar Pia Rui Sara Theo Will".split()  # noqa: SIM905
_CHANGES = {"R": "replaces", "S": "same", "K": "holds"}
_ANSWERS = {"Y": "answers", "N": "related", "U": "neither"}
_THE_USER = re.compile(r"\bthe user\b", re.IGNORECASE)

Embed = Callable[[str], NDArray[Any]]
"""Gives a unit vector."""


@dataclass
class Example:
    task: Task
    first: str
    second: str
    held_out: bool
    source: str
    """`line` if it was written as a pair, `chat` if it comes from one, and `made` if code paired it."""
    label: str | None = None
    flags: dict[str, bool] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)
    """The claims, carried words or echoes in the text that the task marks."""
    claims: list[Claim] | None = None


def examples(embed: Embed, prefix: str = "") -> list[Example]:
    """From the files whose names start with `prefix`."""
    rng, intents = random.Random(0), read_lines("intents", 2, prefix)
    found = [*_changes(prefix, embed, rng), *_echoes(prefix), *_answers(prefix, embed, rng)]
    found += (Example("intent", query, "", out, "line", label) for (label, query), out in intents)
    for chat in read_chats(prefix):
        found += [*_worth_in(chat), *_changes_in(chat, embed, rng), *_echoes_in(chat, embed, rng)]
    return found


def _changes(prefix: str, embed: Embed, rng: random.Random) -> Iterator[Example]:
    lines = list(read_lines("changes", 3, prefix))
    for (labels, earlier, later), out in lines:
        label, _, scope = labels.partition(" ")
        flags = {"shared": scope == "w"} if scope else {}
        yield Example("change", earlier, later, out, "line", _CHANGES[label], flags)
        if label == "S" and rng.random() < 0.5:
            yield Example("change", later, earlier, out, "made", "same")
        # A change that is not kept as a claim retires nothing.
        for text in (earlier, later) if label == "R" else ():
            if not text.startswith("(re:") and rng.random() < (0.3 if text is later else 0.1):
                # A fact is no less worth keeping for having just been said by someone else.
                yield Example("worth", text if rng.random() < 0.15 else "", text, out, "made", spans=[(0, len(text))])
        other = rng.choice(lines)
        if other.held_out == out and rng.random() < 0.2 and embed(earlier) @ embed(other.fields[2]) < UNRELATED_COSINE:
            yield Example("change", earlier, other.fields[2], out, "made", "holds")


def _echoes(prefix: str) -> Iterator[Example]:
    for (claim, marked), out in read_lines("echoes", 2, prefix):
        sentence, spans = unbraced(marked)
        yield Example("echo", claim, sentence, out, "line", flags={"repeats": bool(spans)}, spans=spans)


def _answers(prefix: str, embed: Embed, rng: random.Random) -> Iterator[Example]:
    lines = list(read_lines("answers", 3, prefix))
    for (label, question, evidence), out in lines:
        yield Example("answer", question, evidence, out, "line", _ANSWERS[label])
        if label == "Y" and _THE_USER.search(question) and not evidence.startswith("assistant:"):
            # The same question about a named speaker, with that speaker's words or another's.
            asked, other = rng.sample(NAMES, 2)
            speaker, verdict = rng.choice([(asked, "answers"), (other, "related")])
            yield Example("answer", _THE_USER.sub(asked, question), f"{speaker}: {evidence}", out, "made", verdict)
        stranger = rng.choice(lines)
        text = stranger.fields[2]
        if stranger.held_out == out and rng.random() < 0.2 and embed(question) @ embed(text) < UNRELATED_COSINE:
            yield Example("answer", question, text, out, "made", "neither")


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


def _changes_in(chat: Chat, embed: Embed, rng: random.Random) -> Iterator[Example]:
    for claim, standing in standing_before(chat):
        by_likeness = sorted(standing, key=lambda old: -float(embed(old.content) @ embed(claim.content)))
        for rank, old in enumerate(by_likeness):
            # Held-out chats give every pair, since a history is judged by its worst.
            if chat.held_out or old.number in claim.links or rank < NEAREST_NEGATIVES or rng.random() < 0.05:
                label = claim.links.get(old.number, "holds")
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
