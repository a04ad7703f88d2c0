"""Builds ONNX graphs from plain arrays, and quantises them, without torch."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic

FUSED = "com.microsoft"

Tensors = Mapping[str, NDArray[Any]]


def quantise(model: ModelProto, target: Path, operators: list[str]) -> None:
    # The quantiser advises, on the root logger, a step that only graphs without fused operators need.
    # Without a handler there, that call would install one, and every later log line would be printed twice.
    logging.root.addHandler(silence := logging.NullHandler())
    try:
        quantize_dynamic(
            model,
            target,
            op_types_to_quantize=operators,
            per_channel=True,
            # Weights of seven bits, because products of eight overflow on processors without VNNI.
            reduce_range=True,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
    finally:
        logging.root.removeHandler(silence)


class Graph:
    """Each method adds operators and returns the name of their result."""

    def __init__(self, weights: Tensors, epsilon: float) -> None:
        self._epsilon = epsilon
        self.weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], name=output, **attributes))
        return output

    def dense(self, values: str, name: str) -> str:
        weight, bias = self.parameters(name)
        return self.node("Add", self.node("MatMul", values, weight.T), bias)

    def add_and_normalise(self, values: str, skip: str, name: str) -> str:
        scale, shift = self.parameters(name)
        # The fused SkipLayerNormalization is several times slower than these two.
        return self.node("LayerNormalization", self.node("Add", values, skip), scale, shift, epsilon=self._epsilon)

    def parameters(self, name: str) -> tuple[NDArray[Any], NDArray[Any]]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def model(self, name: str, output: str, shape: Sequence[int | str]) -> ModelProto:
        """Its input is the token ids and types of one unpadded pair."""
        inputs = [
            helper.make_tensor_value_info(each, TensorProto.INT64, [1, "tokens"])
            for each in ("input_ids", "token_type_ids")
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)]
        return helper.make_model(
            helper.make_graph(self.nodes, name, inputs, outputs, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        )
