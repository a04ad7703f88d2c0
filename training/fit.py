"""Trains the adapter, and saves a checkpoint after each epoch."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from training.network import Network, losses
from training.targets import Encoded

LEARNING_RATE = 6e-4
# The head starts from nothing, while biases and normalisations start from values that are already good.
HEAD_SHARE, SMALL_TENSOR_SHARE = 4, 0.5
WARM_UP = 0.04
# A length goes with a task, so a batch of one length would teach one task at a time.
TOKENS_A_GROUP, GROUPS_A_BATCH = 240, 4
PAIRS_A_BATCH = 32
# Most random negatives are learnt at first sight. Seeing them less often leaves the time to the hard pairs.
LEARNT_LOSS, REVIEW_SHARE = 0.08, 0.35


class Lesson(NamedTuple):
    task: str
    pair: Encoded
    learnt: bool
    """Whether the network starts out knowing it."""


def fit(
    network: Network, examples: Sequence[Lesson], epochs: int, checkpoint: Path, rate: float, review: float
) -> None:
    """An epoch has what is not yet learnt, and the share `review` of the rest. Resumes from `checkpoint`."""
    by_share: dict[float, list[Tensor]] = defaultdict(list)
    for name, values in network.adapter.items():
        by_share[HEAD_SHARE if name.startswith("head") else SMALL_TENSOR_SHARE if values.dim() == 1 else 1].append(
            values
        )
    groups = [{"params": tensors, "share": share} for share, tensors in by_share.items()]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    done, last_loss = 0, [float(not each.learnt) for each in examples]
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        optimiser.load_state_dict(saved["optimiser"])
        network.load(saved["adapter"])
        done, last_loss = saved["done"], saved["last_loss"]

    for epoch in range(done, epochs):
        rng, started, seen = random.Random(epoch), time.monotonic(), defaultdict(list)
        chosen = [place for place, loss in enumerate(last_loss) if loss > LEARNT_LOSS or rng.random() < review]
        alike = list(_groups({place: len(examples[place].pair.ids) for place in chosen}, rng))
        rng.shuffle(alike)
        batches = [alike[start : start + GROUPS_A_BATCH] for start in range(0, len(alike), GROUPS_A_BATCH)]
        for step, batch in enumerate(batches, start=1):
            progress = (epoch + step / len(batches)) / epochs
            for group in optimiser.param_groups:
                group["lr"] = rate * group["share"] * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            stacked = [_stacked([examples[place].pair for place in group]) for group in batch]
            logits = network.logits([(ids, types) for ids, types, *_ in stacked])
            each = torch.cat([losses(part, *group[2:]) for part, group in zip(logits, stacked, strict=True)])
            (each.sum() / PAIRS_A_BATCH).backward()
            torch.nn.utils.clip_grad_norm_(network.adapter.values(), 1)
            optimiser.step()
            optimiser.zero_grad()
            for place, loss in zip(chain(*batch), each.tolist(), strict=True):
                last_loss[place] = loss
                seen[examples[place].task].append(loss)
            if step % 150 == 0 or step == len(batches):
                means = ", ".join(f"{name} {fmean(values):.3f}" for name, values in sorted(seen.items()))
                print(
                    f"epoch {epoch + 1}, {step}/{len(batches)}, {time.monotonic() - started:.0f} s: {means}", flush=True
                )
                seen.clear()
        state = {"adapter": network.adapter, "optimiser": optimiser.state_dict(), "last_loss": last_loss}
        torch.save(state | {"done": epoch + 1}, checkpoint)


def _groups(lengths: dict[int, int], rng: random.Random) -> Iterator[list[int]]:
    """Pairs of about one length, so that little is padding."""
    batch: list[int] = []
    for place in sorted(lengths, key=lambda place: lengths[place] + 2 * rng.random()):
        if batch and (len(batch) + 1) * lengths[place] > TOKENS_A_GROUP:
            yield batch
            batch = []
        batch.append(place)
    yield batch


def _stacked(batch: list[Encoded]) -> list[Tensor]:
    return [
        pad_sequence([torch.as_tensor(each) for each in part], batch_first=True) for part in zip(*batch, strict=True)
    ]
