"""Turns the cross-encoder's published weights into a quantised ONNX model."""

from pathlib import Path

import numpy as np
from onnx import ModelProto
from safetensors.numpy import load_file

from recite_local.onnx_graph import FUSED, Graph, Tensors, quantise

_LAYERS = 6
_HEADS = 12
_EPSILON = 1e-12


def convert(safetensors: Path, target: Path) -> None:
    quantise(bert_classifier(load_file(safetensors)), target, ["Attention", "Gather", "MatMul"])


def bert_classifier(weights: Tensors) -> ModelProto:
    """A graph from one pair to its logit."""
    graph = _Bert(weights, _EPSILON)
    hidden = graph.embeddings()
    for layer in range(_LAYERS):
        hidden = graph.layer(hidden, f"bert.encoder.layer.{layer}", last=layer == _LAYERS - 1)
    pooled = graph.node("Tanh", graph.dense(hidden, "bert.pooler.dense"))
    return graph.model("cross-encoder", graph.dense(pooled, "classifier"), [1, 1, 1])


class _Bert(Graph):
    def embeddings(self) -> str:
        words, positions, types = (
            self.weights[f"bert.embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        placed = self.node("Slice", positions, np.array([0]), self.node("Shape", "input_ids", start=1))
        typed = self.node("Add", self.node("Gather", types, "token_type_ids"), placed)
        return self.add_and_normalise(self.node("Gather", words, "input_ids"), typed, "bert.embeddings.LayerNorm")

    def layer(self, hidden: str, name: str, last: bool) -> str:
        weights, biases = zip(
            *(self.parameters(f"{name}.attention.self.{part}") for part in ("query", "key", "value")), strict=True
        )
        attended = self.node(
            "Attention", hidden, np.concatenate(weights).T, np.concatenate(biases), domain=FUSED, num_heads=_HEADS
        )
        if last:
            # The classifier reads the first token alone, so the rest need no more work.
            first = (np.array([0]), np.array([1]), np.array([1]))
            hidden, attended = (self.node("Slice", each, *first) for each in (hidden, attended))
        mixed = self.dense(attended, f"{name}.attention.output.dense")
        hidden = self.add_and_normalise(mixed, hidden, f"{name}.attention.output.LayerNorm")
        widened = self.node("Gelu", self.dense(hidden, f"{name}.intermediate.dense"), domain=FUSED)
        return self.add_and_normalise(self.dense(widened, f"{name}.output.dense"), hidden, f"{name}.output.LayerNorm")
