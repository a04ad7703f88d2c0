"""Finds what an adapter knows already, with the quantised model, which reads a pair for a quarter of its lesson."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

from recite.providers.model_files import MODEL_FILE, TOKENIZER_FILE
from recite.providers.reader.deberta import Deberta
from training.cores import on_all_cores
from training.example import Example

# A change must be near certain to retire a claim, and only a likely one is a danger to a claim that holds.
SURE = {"replaces": 0.95, "same": 0.8, "holds": 0.75, "answers": 0.85, "related": 0.8, "neither": 0.8}


def already_learnt(folder: Path, examples: Sequence[Example]) -> list[Example]:
    """The changes and answers, and the pairs that are neither, that the model in `folder` is sure of."""
    reader = Deberta(folder / MODEL_FILE, folder / TOKENIZER_FILE)

    def is_learnt(example: Example) -> bool:
        if example.task == "answer":
            answers = reader.answer(example.first, example.second).answers
            chances = {"answers": answers, "related": 1 - answers, "neither": 1 - answers}
        else:
            change = reader.change(example.first, example.second)
            chances = {"replaces": change.replaces, "same": change.same, "holds": 1 - change.replaces - change.same}
        return chances[example.label or ""] >= SURE[example.label or ""]

    pairs = [each for each in examples if each.task in ("change", "answer") and not each.held_out]
    return list(compress(pairs, on_all_cores(is_learnt, pairs)))
