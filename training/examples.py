"""Turns the data into examples for the six tasks, and adds the negatives that nobody has to write."""

import random
import re
from collections.abc import Iterator

from training.chats import read_chats
from training.example import Embed, Example
from training.from_chats import examples_in
from training.from_groups import in_revisions, in_topics
from training.lines import read_lines, unbraced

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
