"""Turns the data into examples for the six tasks, and adds the negatives that nobody has to write."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

from training.chats import read_chats
from training.example import Embed, Example
from training.from_chats import examples_in, pairs_in
from training.from_groups import in_revisions, in_topics
from training.lines import read_lines, unbraced
from training.timelines import read_timelines

# Two random lines can be a true pair, but hardly if they are less alike than this.
UNRELATED_COSINE = 0.2
NAMES = "Amara Bruno Chen Dalia Emeka Freya Goran Hana Ivo Jun Kofi Lena Mateo Nia Omar Pia Rui Sara Theo Will".split()  # noqa: SIM905
_CHANGES = {"R": "replaces", "S": "same", "K": "holds"}
_ANSWERS = {"Y": "answers", "N": "related", "U": "neither"}
_THE_USER = re.compile(r"\bthe user\b", re.IGNORECASE)


def examples(embed: Embed, prefix: str = "") -> list[Example]:
    """From the files whose names start with `prefix`."""
    rng, intents = random.Random(0), read_lines("intents", 2, prefix)
    found = [*_changes(prefix, embed, rng), *_echoes(prefix), *_answers(prefix, embed, rng)]
    found += (*in_topics(prefix, embed), *in_revisions(prefix, embed))
    found += (Example("intent", query, "", out, "line", label) for (label, query), out in intents)
    for chat in read_chats(prefix):
        found += examples_in(chat, embed, rng)
    for timeline in read_timelines(prefix):
        pairs = pairs_in(timeline, embed, rng)
        found += (_about_a_speaker(each, 0.15) if _is_of_the_user(each) else each for each in pairs)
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
        yield (written := Example("answer", question, evidence, out, "line", _ANSWERS[label]))
        if label == "Y" and _is_of_the_user(written):
            yield _about_a_speaker(written, 0.5)
        stranger = rng.choice(lines)
        text = stranger.fields[2]
        if stranger.held_out == out and rng.random() < 0.2 and embed(question) @ embed(text) < UNRELATED_COSINE:
            yield Example("answer", question, text, out, "made", "neither")


def _is_of_the_user(example: Example) -> bool:
    is_asked = example.task == "answer" and _THE_USER.search(example.first) is not None
    return is_asked and not example.second.startswith("assistant:")


def _about_a_speaker(example: Example, others: float) -> Example:
    """The same question about a named speaker. In the share `others` of the answers, the words are someone else's."""
    rng = random.Random(example.first + example.second)
    asked, other = rng.sample(NAMES, 2)
    speaker, label = (
        (other, "related") if example.label == "answers" and rng.random() < others else (asked, example.label)
    )
    question = _THE_USER.sub(asked, example.first)
    return replace(example, first=question, second=f"{speaker}: {example.second}", source="made", label=label)
