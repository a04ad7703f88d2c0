"""Fits how a statement finds the earlier claims that it might replace, so that the reader is asked about few.

A change often shares a subject with what it changes, and no words. A matrix turns its vector towards that subject.
A second matrix does the same for a question and its answer.
"""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from recite.services.memory.likeness import MAX_COMPARED, shared_words
from training.examples import Embed, Example

STEPS, SHARPNESS, DECAY = 50, 18, 0.004
WORD_WEIGHTS = (0.05, 0.1, 0.2, 0.3, 0.45)
STRANGERS = 60
"""How many other claims a change has to be found among."""
CHANGES_MISSED, ECHOES_MISSED = 0.02, 0.08


def fit_neighbours(examples: Sequence[Example], embed: Embed) -> tuple[NDArray[Any], dict[str, float]]:
    linked = [each for each in examples if each.task == "change" and each.label != "holds"]
    matrix = _matrix([(each.second, each.first) for each in linked if not each.held_out], embed)
    answered = (each for each in examples if each.label == "answers" and each.source == "line" and not each.held_out)
    asking = _matrix([(each.first, each.second) for each in answered], embed)
    held_out = [each for each in linked if each.held_out]
    claims = sorted(
        {each.first for each in examples if each.task == "change" and each.held_out and each.source == "chat"}
    )

    def likeness(earlier: str, later: str, turn: NDArray[Any], word_weight: float) -> float:
        turned = embed(later) @ turn
        return float(turned @ embed(earlier) / np.linalg.norm(turned)) + word_weight * shared_words(later, earlier)

    def found(turn: NDArray[Any], word_weight: float) -> float:
        rng, hits = random.Random(0), 0
        for each in held_out:
            own = likeness(each.first, each.second, turn, word_weight)
            rivals = (likeness(other, each.second, turn, word_weight) for other in rng.sample(claims, STRANGERS))
            hits += sum(rival > own for rival in rivals) < MAX_COMPARED
        return hits / len(held_out)

    shares = {weight: found(matrix, weight) for weight in WORD_WEIGHTS}
    weight = max(shares, key=lambda each: shares[each])
    plain = found(np.eye(len(matrix), dtype=np.float32), weight)
    print(f"neighbours: {shares[weight]:.3f} of changes meet their claim, and {plain:.3f} without the matrix")
    echoes = [each for each in examples if each.task == "echo" and each.spans and each.source != "reply"]
    changes = [likeness(each.first, each.second, matrix, weight) for each in held_out]
    repeats = [embed(each.first) @ embed(each.second) + shared_words(each.first, each.second) for each in echoes]
    return np.stack([matrix, asking]).astype(np.float16), {
        "word_weight": weight,
        "change_likeness": float(np.quantile(changes, CHANGES_MISSED)),
        "echo_likeness": float(np.quantile(repeats, ECHOES_MISSED)),
    }


def _matrix(pairs: Sequence[tuple[str, str]], embed: Embed) -> NDArray[Any]:
    """Turns the first of each pair towards the second."""
    given, sought = (torch.tensor(np.stack([embed(text) for text in side])) for side in zip(*pairs, strict=True))
    identity = torch.eye(given.shape[1])
    shift = torch.zeros_like(identity, requires_grad=True)
    optimiser = torch.optim.Adam([shift], lr=0.01)
    for _ in range(STEPS):
        scores = SHARPNESS * torch.nn.functional.normalize(given @ (identity + shift)) @ sought.T
        (torch.nn.functional.cross_entropy(scores, torch.arange(len(pairs))) + DECAY * shift.square().sum()).backward()
        optimiser.step()
        optimiser.zero_grad()
    return np.asarray((identity + shift).detach())
