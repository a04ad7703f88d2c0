"""DeBERTa in torch, with a low-rank adapter on each matrix. `recite_local.reader.graph` is its twin for serving."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from recite.providers.reader.encoding import CHANNELS, CHOICES, FLAGS, TYPES, channels_of
from recite_local.reader.base import EPSILON, HEADS, LAYERS, LEVELS, REACH, WIDTH, Weights

RANK = 32
DROPOUT = 0.08
# A processor without bfloat16 emulates it, many times slower.
PRECISION = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
_MASK = (torch.rand(2**22, generator=torch.Generator().manual_seed(0)) > DROPOUT).to(PRECISION) / (1 - DROPOUT)


class Network:
    def __init__(self, base: Weights) -> None:
        given = {name: torch.tensor(values) for name, values in base.items()}
        self._pieces = (given["pieces.levels"] - (LEVELS - 1) / 2) * given["pieces.step"]
        self._frozen = {name: values.to(PRECISION) for name, values in given.items() if "pieces" not in name}
        self.adapter = {"types": torch.zeros(TYPES, WIDTH)}
        for name, values in given.items():
            if name.startswith("inference"):
                continue
            if values.dim() == 1:
                self.adapter[name] = values.clone()
            elif name.endswith(".weight"):
                outputs, inputs = values.shape
                self.adapter[name.replace(".weight", ".down")] = torch.randn(RANK, inputs) / math.sqrt(inputs)
                self.adapter[name.replace(".weight", ".up")] = torch.zeros(outputs, RANK)
        head = self.adapter["head.weight"] = 0.01 * torch.randn(len(CHANNELS), WIDTH)
        self.adapter["head.bias"] = torch.zeros(len(CHANNELS))
        # The base model tells contradiction, entailment and neither, which are near to the three changes.
        head[channels_of("change")] = 0.5 * given["inference.weight"]
        for values in self.adapter.values():
            values.requires_grad_()

    def load(self, adapter: Mapping[str, Any]) -> None:
        with torch.no_grad():
            for name, values in self.adapter.items():
                values.copy_(torch.as_tensor(adapter[name]))

    def logits(self, groups: Sequence[tuple[Tensor, Tensor]]) -> list[Tensor]:
        """For each group of ids and types, by pair, token and channel. The id 0 is padding."""
        logits = functional.linear(self.pooled(groups), self.adapter["head.weight"], self.adapter["head.bias"])
        parts = logits.split([ids.numel() for ids, _ in groups])
        return [part.unflatten(0, ids.shape) for part, (ids, _) in zip(parts, groups, strict=True)]

    def pooled(self, groups: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
        """What the head reads, for all the tokens end to end.

        A group's pairs have about one length. Only attention takes the groups apart, so lengths mix cheaply.
        """
        paddings = [torch.where(ids == 0, -1e4, 0.0).to(PRECISION)[:, None, :] for ids, _ in groups]
        ids, types = (torch.cat([each.flatten() for each in part]) for part in zip(*groups, strict=True))
        sizes = [padding.numel() for padding in paddings]
        embedded = self._pieces[ids] + functional.embedding(types, self.adapter["types"])
        hidden = self._normalised(embedded.to(PRECISION), "pieces")
        for layer in range(LAYERS):
            projected = zip(self._dense(hidden, f"{layer}.attend").split(sizes), paddings, strict=True)
            attended = torch.cat([self._attention(part, layer, padding) for part, padding in projected])
            hidden = self._normalised(hidden + _dropped(self._dense(attended, f"{layer}.mix")), f"{layer}.mix")
            wide = functional.gelu(self._dense(hidden, f"{layer}.widen"))
            hidden = self._normalised(hidden + _dropped(self._dense(wide, f"{layer}.narrow")), f"{layer}.narrow")
        return functional.gelu(self._dense(hidden, "pool")).float()

    def _attention(self, projected: Tensor, layer: int, padding: Tensor) -> Tensor:
        pairs, _, tokens = padding.shape
        queries, keys, values = projected.view(pairs, tokens, 3, HEADS, -1).permute(2, 3, 0, 1, 4).contiguous().unbind()
        ahead = torch.arange(1 - tokens, tokens).clamp(-REACH, REACH)
        scores = queries @ keys.mT + _by_distance(queries, self._frozen[f"{layer}.distance_keys"][..., REACH - ahead])
        scores = scores + _by_distance(keys, self._frozen[f"{layer}.distance_queries"][..., REACH + ahead]).mT
        shares = torch.softmax(scores / math.sqrt(3 * WIDTH / HEADS) + padding, -1)
        return (shares @ values).permute(1, 2, 0, 3).reshape(-1, WIDTH)

    def _dense(self, values: Tensor, name: str) -> Tensor:
        down, up, bias = (self.adapter[f"{name}.{part}"].to(PRECISION) for part in ("down", "up", "bias"))
        given = functional.linear(values, self._frozen[f"{name}.weight"], bias)
        return given.addmm_(functional.linear(values, down), up.T)

    def _normalised(self, values: Tensor, name: str) -> Tensor:
        scale, shift = (self.adapter[f"{name}.norm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(values, (WIDTH,), scale, shift, EPSILON)


def _dropped(values: Tensor) -> Tensor:
    """Dropout by a window on one mask, since drawing a fresh one takes a CPU longer than the layer does."""
    start = int(torch.randint(len(_MASK) - values.numel(), ()))
    return values * _MASK[start : start + values.numel()].view_as(values)


def _by_distance(vectors: Tensor, table: Tensor) -> Tensor:
    """Each token's product with the table's column for how far ahead each other token is. Slicing spares a gather."""
    heads, pairs, tokens, _ = vectors.shape
    products = (vectors.flatten(1, 2) @ table).view(heads, pairs, -1)
    skewed = products[..., tokens - 1 : tokens - 1 + tokens * (2 * tokens - 2)]
    return skewed.unflatten(-1, (tokens, -1))[..., :tokens]


def losses(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """One for each pair, less the least that its targets allow."""
    flags = slice(len(FLAGS))
    wanted = targets[..., flags]
    surprise = functional.binary_cross_entropy_with_logits(logits[..., flags], wanted, reduction="none")
    parts = [surprise - functional.binary_cross_entropy(wanted, wanted, reduction="none")]
    for channels in map(channels_of, CHOICES):
        shares = functional.normalize(weights[..., channels], p=1, dim=-1).clamp_min(1e-9)
        parts.append(shares.log() - torch.log_softmax(logits[..., channels], -1))
    return (torch.cat(parts, -1) * weights).sum((1, 2))
