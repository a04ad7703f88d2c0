"""The published DeBERTa weights, cut down to fit a Lambda layer. Training starts from these very numbers."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

LAYERS, HEADS, WIDTH = 12, 6, 384
EPSILON = 1e-7
PIECES = 60_000
"""The commonest of the vocabulary's 128,000 pieces. A rarer word is spelt from several."""
REACH = 63
"""Tokens further apart than this count as this far apart."""
LEVELS = 16
"""A component of a piece's vector is stored in four bits."""
_SPECIAL_PIECES = 4
_NO_DISTANCE = 256
# Four bits lose least when they span about this many standard deviations each way.
_CLIP = 2.6

Weights = dict[str, NDArray[Any]]


def prune_tokenizer(published: Path, target: Path) -> None:
    tokenizer = json.loads(published.read_bytes())
    vocabulary = [[piece, round(score, 3)] for piece, score in tokenizer["model"]["vocab"][:PIECES]]
    # "[SEP]" in a user's text must stay text.
    for place in range(_SPECIAL_PIECES):
        vocabulary[place][0] = f"\0{place}"
    tokenizer["model"]["vocab"] = vocabulary
    tokenizer |= {"added_tokens": [], "post_processor": None}
    target.write_text(json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")


def load_base(safetensors: Path) -> Weights:
    """The weights under short names, with each layer's queries and keys for the distances worked out."""
    published = {name.removeprefix("deberta."): values for name, values in load_file(safetensors).items()}
    weights: Weights = {}

    def take(name: str, *sources: str) -> None:
        for part in ("weight", "bias"):
            weights[f"{name}.{part}"] = np.concatenate([published[f"{source}.{part}"] for source in sources])

    vectors = published["embeddings.word_embeddings.weight"][:PIECES]
    # The normalisation that follows removes a vector's mean anyway.
    vectors = vectors - vectors.mean(axis=1, keepdims=True)
    weights["pieces.step"] = vectors.std(axis=1, keepdims=True) * np.float32(2 * _CLIP / LEVELS)
    levels = np.floor(vectors / weights["pieces.step"] + LEVELS / 2)
    weights["pieces.levels"] = np.clip(levels, 0, LEVELS - 1).astype(np.uint8)
    take("pieces.norm", "embeddings.LayerNorm")

    distances = published["encoder.rel_embeddings.weight"][_NO_DISTANCE - REACH : _NO_DISTANCE + REACH + 1]
    distances = (distances - distances.mean(1, keepdims=True)) / np.sqrt(distances.var(1, keepdims=True) + EPSILON)
    distances = distances * published["encoder.LayerNorm.weight"] + published["encoder.LayerNorm.bias"]
    for layer in range(LAYERS):
        source = f"encoder.layer.{layer}"
        take(f"{layer}.attend", *(f"{source}.attention.self.{part}_proj" for part in ("query", "key", "value")))
        take(f"{layer}.mix", f"{source}.attention.output.dense")
        take(f"{layer}.mix.norm", f"{source}.attention.output.LayerNorm")
        take(f"{layer}.widen", f"{source}.intermediate.dense")
        take(f"{layer}.narrow", f"{source}.output.dense")
        take(f"{layer}.narrow.norm", f"{source}.output.LayerNorm")
        projected = distances @ weights[f"{layer}.attend.weight"].T + weights[f"{layer}.attend.bias"]
        by_head = projected.reshape(len(distances), 3, HEADS, -1).transpose(1, 2, 3, 0).astype(np.float16)
        weights[f"{layer}.distance_queries"], weights[f"{layer}.distance_keys"] = by_head[:2]
    take("pool", "pooler.dense")
    take("inference", "classifier")
    return weights


def merged(base: Weights, adapter: Weights) -> Weights:
    """An adapter has a low-rank pair for each matrix, and whole replacements for the small tensors."""
    trained = {name: values.astype(np.float32) for name, values in adapter.items()}
    weights = base | trained
    for name in (name.removesuffix(".down") for name in trained if name.endswith(".down")):
        weights[f"{name}.weight"] = base[f"{name}.weight"] + trained[f"{name}.up"] @ trained[f"{name}.down"]
    return weights
