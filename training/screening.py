"""Finds what an adapter knows already, with the quantised model, which reads a pair for a quarter of its lesson."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import compress
from pathlib import Path

from recite.providers.model_files import MODEL_FILE, TOKENIZER_FILE
from recite.providers.reader.deberta import Deberta
from training.example import Example

# Most pairs of a history are easy negatives. Its positives are few, so all of those are taught.
SURE = 0.9


def already_learnt(folder: Path, examples: Sequence[Example]) -> list[Example]:
    """The negatives that the model in `folder` is sure of."""
    reader = Deberta(folder / MODEL_FILE, folder / TOKENIZER_FILE)

    def is_learnt(example: Example) -> bool:
        if example.task == "answer":
            return 1 - reader.answer(example.first, example.second).answers >= SURE
        change = reader.change(example.first, example.second)
        return 1 - change.replaces - change.same >= SURE

    negatives = [each for each in examples if each.label in ("holds", "related", "neither") and not each.held_out]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(compress(negatives, pool.map(is_learnt, negatives)))
