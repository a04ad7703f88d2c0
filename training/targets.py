"""An example as arrays: the network's input, and what each of its outputs should be."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from recite.domain.spans import overlap
from recite.providers.reader.encoding import CHANNELS, CHOICES, Word, encode
from training.example import Example

# A text's words together count for about as much as a verdict on a pair.
WORDS_WEIGHT = 0.5
# Some labels are wrong or arguable. A model that is allowed certainty learns those by heart, and is sure of its errors.
SMOOTHING = 0.03


class Encoded(NamedTuple):
    ids: list[int]
    types: list[int]
    targets: NDArray[Any]
    weights: NDArray[Any]
    """Both by token and channel. Of a choice, the weights are the probabilities that its labels should have."""


def encoded(tokenizer: Tokenizer, example: Example) -> Encoded:
    pair = encode(tokenizer, example.task, example.first, example.second)
    targets, weights = np.zeros((2, len(pair.ids), len(CHANNELS)), np.float32)

    def expect(token: int, channel: str, value: float, weight: float = 1) -> None:
        targets[token, CHANNELS.index(channel)], weights[token, CHANNELS.index(channel)] = value, weight

    if example.label:
        labels, shares = CHOICES[example.task], example.shares or {example.label: 1}
        for label in labels:
            expect(0, f"{example.task}.{label}", 1, SMOOTHING / len(labels) + (1 - SMOOTHING) * shares.get(label, 0))
    for flag, value in example.flags.items():
        expect(0, flag, SMOOTHING / 2 + (1 - SMOOTHING) * value, 0.3 if flag == "shared" else 1)

    words = pair.words[example.task != "carry"]
    inside = [_span_of(word, example) for word in words]
    share = WORDS_WEIGHT / max(len(words), 1) ** 0.5
    for place, (word, span) in enumerate(zip(words, inside, strict=True)):
        if example.task == "carry":
            expect(word.token, "carried", span is not None, 2 * share)
        elif example.task == "echo" and example.spans:
            expect(word.token, "echoed", span is not None, share)
        elif example.task == "worth":
            expect(word.token, "keep", span is not None, share)
            if place:
                expect(word.token, "edge", span != inside[place - 1], 2 * share)
            if span is not None and example.claims:
                claim, part = example.claims[span], 0.5 / inside.count(span)
                expect(word.token, f"kind.{claim.kind}", True, part)
                expect(word.token, "leans", bool(claim.carried), part)
    return Encoded(pair.ids, pair.types, targets, weights)


def _span_of(word: Word, example: Example) -> int | None:
    return next((place for place, span in enumerate(example.spans) if overlap(span, word.span)), None)
