"""Fits the intent head again, alone. Queries are few and short, so a run on other tasks leaves that head behind."""

from collections.abc import Sequence

import torch
from torch.nn import functional

from recite.providers.reader.encoding import channels_of
from training.network import Network
from training.targets import Encoded

STEPS, DECAY = 200, 0.0002


def fit_intents(network: Network, pairs: Sequence[Encoded]) -> None:
    channels = channels_of("intent")
    with torch.no_grad():
        read = (network.pooled([(torch.tensor([pair.ids]), torch.tensor([pair.types]))]) for pair in pairs)
        openings = torch.stack([each[0] for each in read])
    wanted = torch.stack([torch.from_numpy(pair.weights[0, channels]) for pair in pairs])
    weight, bias = (torch.zeros_like(network.adapter[f"head.{part}"][channels]) for part in ("weight", "bias"))
    optimiser = torch.optim.Adam([weight.requires_grad_(), bias.requires_grad_()], lr=0.02)
    for _ in range(STEPS):
        loss = functional.cross_entropy(functional.linear(openings, weight, bias), wanted)
        (loss + DECAY * weight.square().sum()).backward()
        optimiser.step()
        optimiser.zero_grad()
    with torch.no_grad():
        network.adapter["head.weight"][channels], network.adapter["head.bias"][channels] = weight, bias
