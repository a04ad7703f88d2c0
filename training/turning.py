"""Fits the networks that turn a vector towards what it looks for, and away from everything if nothing fits."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recite.providers.reader.turning import Turning
from training.example import Embed

WIDTH, HIDDEN = 384, 768
EPOCHS, ROWS_A_BATCH, RATE, DECAY, DROPOUT = 7, 256, 2e-3, 0.1, 0.2
SHARPNESS, BOUNDARY = 17, 0.4
"""A pair that fits should be more alike than the boundary, and any other less. So likeness has one scale."""
TWINS = 0.7
"""Two texts this alike may well seek the same, so what fits the one is no negative for the other."""
# A unit vector's components are small, and the hidden layer learns faster from larger ones.
GAIN, DAMPING = 8, 4


class Field(NamedTuple):
    """Texts that were labelled together."""

    given: Sequence[str]
    sought: Sequence[str]
    fits: Sequence[Sequence[bool | None]]
    """By given and sought. None where nobody says."""


class _Field(NamedTuple):
    given: Tensor
    sought: Tensor
    fits: Tensor
    misfits: Tensor
    own: Tensor


class _Network:
    def __init__(self) -> None:
        self.direct, self.outer = (nn.Parameter(torch.zeros(inputs, WIDTH)) for inputs in (WIDTH, HIDDEN))
        self.inner = nn.Linear(WIDTH, HIDDEN)

    def __call__(self, given: Tensor) -> Tensor:
        seen = functional.dropout(given, DROPOUT / 2)
        hidden = functional.dropout(functional.relu(self.inner(GAIN * seen)), DROPOUT)
        return functional.normalize(given + seen @ self.direct + hidden @ self.outer / DAMPING)

    def turning(self) -> Turning:
        parts = (torch.eye(WIDTH) + self.direct, GAIN * self.inner.weight.T, self.inner.bias, self.outer / DAMPING)
        return Turning._make(each.detach().numpy() for each in parts)


def fit_turning(fields: Sequence[Field], embed: Embed, *, both_sides: bool) -> list[Turning]:
    """That of the given texts and, with `both_sides`, that of the sought ones."""
    torch.manual_seed(0)
    networks = [_Network() for _ in range(1 + both_sides)]
    batches = list(_batches([_embedded(each, embed) for each in fields]))
    tensors = [each for network in networks for each in (network.direct, network.outer, *network.inner.parameters())]
    optimiser = torch.optim.AdamW(tensors, weight_decay=DECAY, fused=True)
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / 10, 1 - step / len(batches))
        given, sought, *masks = zip(*batch, strict=True)
        joined = _Field(torch.cat(given), torch.cat(sought), *(torch.block_diag(*each) for each in masks))
        _loss(networks[0], joined._replace(sought=networks[1](joined.sought)) if both_sides else joined).backward()
        optimiser.step()
        optimiser.zero_grad()
    return [network.turning() for network in networks]


def _loss(network: _Network, batch: _Field) -> Tensor:
    scores = SHARPNESS * (network(batch.given) @ batch.sought.T - BOUNDARY)
    strangers = ~batch.own & ((batch.given @ batch.given.T > TWINS).float() @ batch.fits.float() == 0)

    def highest(mask: Tensor) -> Tensor:
        return scores.masked_fill(~mask, -1e4).logsumexp(1, keepdim=True)

    below = functional.softplus(highest(batch.misfits | strangers) - scores) + functional.softplus(-scores)
    of_fits = (below * batch.fits).sum(1) / batch.fits.sum(1).clamp_min(1)
    return of_fits.mean() + functional.softplus(highest(batch.misfits)).mean()


def _embedded(field: Field, embed: Embed) -> _Field:
    given, sought = (torch.tensor(np.stack([embed(text) for text in side])) for side in field[:2])
    fits, misfits = (torch.tensor([[each is wanted for each in row] for row in field.fits]) for wanted in (True, False))
    return _Field(given, sought, fits, misfits, torch.ones_like(fits))


def _batches(fields: list[_Field]) -> Iterator[list[_Field]]:
    rng, batch, rows = random.Random(0), list[_Field](), 0
    for _ in range(EPOCHS):
        for field in rng.sample(fields, len(fields)):
            batch.append(field)
            if (rows := rows + len(field.given)) >= ROWS_A_BATCH:
                yield batch
                batch, rows = [], 0
