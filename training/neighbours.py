"""Fits how a statement finds the earlier claims that it might replace, and a question its answer.

A change often shares a subject with what it changes, and no words. So does an answer with its question.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from recite.providers.reader.port import Reader
from recite.search.vectors import likeness
from recite.services.ask.weighing import Embed as Vectors
from recite.services.memory.likeness import MAX_COMPARED, shared_words
from training.chats import UNCLEAR, Claim
from training.example import Embed, Example
from training.from_chats import standing_before
from training.groups import read_revisions, read_topics
from training.lines import read_lines
from training.timelines import read_histories
from training.turning import Field, fit_turning

WORD_WEIGHTS = (0.05, 0.1, 0.2, 0.3, 0.45)
STRANGERS = 60
"""How many other claims a change has to be found among."""
CHANGES_MISSED, ECHOES_MISSED = 0.02, 0.08


def fit_turnings(embed: Embed) -> dict[str, NDArray[np.float16]]:
    # Turning the earlier claims too gains little, and every network takes 1.5 MB of a layer.
    (earlier,) = fit_turning(list(_changes()), embed, both_sides=False)
    answer, question = fit_turning(list(_answers()), embed, both_sides=True)
    turnings = {"earlier": earlier, "answer": answer, "question": question}
    return {
        f"{towards}.{name}": values.astype(np.float16)
        for towards, turning in turnings.items()
        for name, values in turning._asdict().items()
    }


def fit_likeness(reader: Reader, examples: Sequence[Example], vector: Vectors) -> dict[str, float]:
    """How alike a pair must be for the reader to be asked about it, so that it is asked about few."""
    changes = [each for each in examples if each.task == "change" and each.held_out]
    claims, rng = sorted({each.first for each in changes if each.source == "chat"}), random.Random(0)

    def among_strangers(change: Example) -> list[tuple[float, float]]:
        aim, earlier = reader.towards_earlier(vector(change.second) or b""), rng.sample(claims, STRANGERS)
        return [(likeness(aim, vector(text)), shared_words(change.second, text)) for text in (change.first, *earlier)]

    signals = np.array([among_strangers(each) for each in changes if each.label != "holds"])
    scores = {weight: signals @ (1, weight) for weight in WORD_WEIGHTS}
    shares = {weight: np.mean((each > each[:, :1]).sum(axis=1) < MAX_COMPARED) for weight, each in scores.items()}
    weight = max(shares, key=lambda each: shares[each])
    print(f"neighbours: {shares[weight]:.3f} of changes meet their claim")
    echoes = [each for each in examples if each.task == "echo" and each.spans and each.source != "reply"]
    repeats = [
        likeness(vector(each.first) or b"", vector(each.second)) + shared_words(each.first, each.second)
        for each in echoes
    ]
    return {
        "word_weight": weight,
        "change_likeness": float(np.quantile(scores[weight][:, 0], CHANGES_MISSED)),
        "echo_likeness": float(np.quantile(repeats, ECHOES_MISSED)),
    }


def _changes() -> Iterator[Field]:
    for chat in read_histories():
        if not chat.held_out and any(claim.links for claim in chat.claims):
            later = [(claim, {old.number for old in standing}) for claim, standing in standing_before(chat) if standing]
            numbers = [claim.number for claim in chat.claims]
            fits = [
                [_meets(claim, each) if each in standing else None for each in numbers] for claim, standing in later
            ]
            yield Field([claim.content for claim, _ in later], [claim.content for claim in chat.claims], fits)
    for revisions, held_out in read_revisions():
        if not held_out:
            yield _by_line([each.changed for each in revisions], [each.earlier for each in revisions])
    for (label, earlier, statement), held_out in read_lines("changes", 3):
        if not held_out:
            yield Field([statement], [earlier], [[not label.startswith("K")]])


def _meets(claim: Claim, earlier: int) -> bool | None:
    return None if claim.links.get(earlier) == UNCLEAR else earlier in claim.links


def _answers() -> Iterator[Field]:
    for chat in read_histories():
        if chat.questions and not chat.held_out:
            fits = [[claim.number in question.answered_by for claim in chat.claims] for question in chat.questions]
            yield Field([question.text for question in chat.questions], [claim.content for claim in chat.claims], fits)
    for topics, held_out in read_topics():
        if not held_out:
            yield _by_line([each.questions for each in topics], [each.statements for each in topics])
    labelled: dict[str, dict[str, bool]] = defaultdict(dict)
    for (label, question, evidence), held_out in read_lines("answers", 3):
        if not held_out:
            labelled[question][evidence] = label == "Y"
    for question, labels in labelled.items():
        if any(labels.values()):
            yield Field([question], list(labels), [list(labels.values())])


def _by_line(given: list[list[str]], sought: list[list[str]]) -> Field:
    """In a group, a text fits those of its own line and no others."""
    rows, columns = ([(line, text) for line, texts in enumerate(side) for text in texts] for side in (given, sought))
    fits = [[line == other for other, _ in columns] for line, _ in rows]
    return Field([text for _, text in rows], [text for _, text in columns], fits)
