"""The reader as a quantised ONNX model: the published base with our adapter merged in."""

import math
from pathlib import Path

import numpy as np
from onnx import ModelProto, TensorProto
from safetensors.numpy import load_file

from recite_local.onnx_graph import FUSED, Graph, Tensors, quantise
from recite_local.reader.base import EPSILON, HEADS, LAYERS, LEVELS, REACH, WIDTH, load_base, merged

ADAPTER_FILE = Path(__file__).with_name("adapter.safetensors")
_SCALE = 1 / math.sqrt(3 * WIDTH / HEADS)


def convert(safetensors: Path, target: Path, adapter: Path = ADAPTER_FILE) -> None:
    # Only products with weights become integers. Those between activations are Gemm or fused, and stay exact.
    quantise(reader_graph(merged(load_base(safetensors), load_file(adapter))), target, ["MatMul"])


def reader_graph(weights: Tensors) -> ModelProto:
    """A graph from one pair to a logit for each token and channel."""
    graph = _Deberta(weights, EPSILON)
    hidden, distances = graph.embeddings(), graph.distances()
    for layer in range(LAYERS):
        mixed = graph.dense(graph.attention(hidden, layer, *distances), f"{layer}.mix")
        hidden = graph.add_and_normalise(mixed, hidden, f"{layer}.mix.norm")
        wide = graph.node("Gelu", graph.dense(hidden, f"{layer}.widen"), domain=FUSED)
        hidden = graph.add_and_normalise(graph.dense(wide, f"{layer}.narrow"), hidden, f"{layer}.narrow.norm")
    pooled = graph.node("Squeeze", graph.node("Gelu", graph.dense(hidden, "pool"), domain=FUSED), np.array([0]))
    logits = graph.node("Gemm", pooled, *graph.parameters("head"), transB=1)
    return graph.model("reader", logits, ["tokens", len(weights["head.bias"])])


class _Deberta(Graph):
    def embeddings(self) -> str:
        """A byte holds one component from each half of a piece's vector."""
        first, second = np.hsplit(self.weights["pieces.levels"], 2)
        packed = self.node("Cast", self.node("Gather", first * LEVELS + second, "input_ids"), to=TensorProto.INT32)
        halves = (self.node(operator, packed, np.array(LEVELS, np.int32)) for operator in ("Div", "Mod"))
        levels = self.node("Cast", self.node("Concat", *halves, axis=-1), to=TensorProto.FLOAT)
        centred = self.node("Sub", levels, np.array((LEVELS - 1) / 2, np.float32))
        vectors = self.node("Mul", centred, self.node("Gather", self.weights["pieces.step"], "input_ids"))
        types = self.node("Gather", self.weights["types"], "token_type_ids")
        return self.add_and_normalise(vectors, types, "pieces.norm")

    def distances(self) -> tuple[str, str]:
        """By head and two tokens, the column of a table of distances: from the first token, and to it."""
        count = self.node("Squeeze", self.node("Shape", "input_ids", start=1))
        places = self.node("Range", np.array(0), count, np.array(1))
        behind = self.node("Sub", self.node("Unsqueeze", places, np.array([1])), places)

        def columns(apart: str) -> str:
            column = self.node("Add", self.node("Clip", apart, np.array(-REACH), np.array(REACH)), np.array(REACH))
            return self.node("Expand", column, np.array([HEADS, 1, 1]))

        return columns(behind), columns(self.node("Neg", behind))

    def attention(self, hidden: str, layer: int, from_query: str, from_key: str) -> str:
        projected = self.node(
            "Reshape", self.dense(hidden, f"{layer}.attend"), np.array([-1, 3, HEADS, WIDTH // HEADS])
        )
        parts = self.node("Transpose", projected, perm=[1, 2, 0, 3])
        queries, keys, values = (self.node("Gather", parts, np.array(part)) for part in range(3))
        scores = self._product(queries, keys, transB=1, alpha=_SCALE)
        scores = self.node("Add", scores, self._by_distance(queries, f"{layer}.distance_keys", from_query))
        by_key = self._by_distance(keys, f"{layer}.distance_queries", from_key)
        scores = self.node("Add", scores, self.node("Transpose", by_key, perm=[0, 2, 1]))
        attended = self._product(self.node("Softmax", scores), values)
        return self.node("Reshape", self.node("Transpose", attended, perm=[1, 0, 2]), np.array([1, -1, WIDTH]))

    def _by_distance(self, vectors: str, table: str, columns: str) -> str:
        products = self._product(vectors, self.node("Cast", self.weights[table], to=TensorProto.FLOAT), alpha=_SCALE)
        return self.node("GatherElements", products, columns, axis=2)

    def _product(self, left: str, right: str, **attributes: float) -> str:
        return self.node("FusedMatMul", left, right, domain=FUSED, **attributes)
