"""The transformer of `modeling` as a graph for ONNX Runtime, with its products in 8 bits.

It reads one window, without padding. Each subword's numbers have a scale of their own.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from entcoref.encoder.modeling import Geometry, Weights
from entcoref.encoder.quantising import Kernel

FUSED = "com.microsoft"  # the runtime's own operators
GELU_ZERO, GELU_LEAST = 32, 1.2  # of a byte, 32 steps hold GELU's -0.17 if the top is 1.2 or more


def encoder_graph(
    embeddings: Weights,
    layers: Iterable[tuple[Weights, dict[str, Kernel]]],
    marked_after: int,
    geometry: Geometry,
) -> bytes:
    """From `embedded` subwords, before their norm, to `states`. `marks` join between layers."""
    graph = _Graph(geometry)
    norm = embeddings["norm_scale"], embeddings["norm_bias"]
    x = graph.node("LayerNormalization", "embedded", *norm, epsilon=geometry.epsilon)
    for index, layer in enumerate(layers):
        x = graph.layer(graph.node("Add", x, "marks") if index == marked_after else x, *layer)
    graph.nodes.append(helper.make_node("Identity", [x], ["states"]))
    embedded, marks, states = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, "length", geometry.width])
        for name in ("embedded", "marks", "states")
    )
    whole = helper.make_graph(graph.nodes, "encoder", [embedded, marks], [states], graph.constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    return helper.make_model(whole, opset_imports=operators, ir_version=8).SerializeToString()


class _Graph:
    def __init__(self, geometry: Geometry) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._geometry = geometry

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """The name of its result. An input is such a name, or an array."""
        result = f"value{len(self.nodes)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def layer(self, x: str, weights: Weights, kernels: dict[str, Kernel]) -> str:
        attend, bias = kernels["attend"], weights["attend_bias"]
        rounded, size = self._rounded(x, attend)
        thirds = zip(np.split(attend.values, 3, 1), np.split(attend.scale, 3), strict=True)
        parts = [self._product(rounded, size, Kernel(*each, None)) for each in thirds]
        heads = self._geometry.heads
        mixed = self.node("MultiHeadAttention", *parts, bias, num_heads=heads, domain=FUSED)
        change = self._dense(mixed, kernels["gather"])
        x = self._norm(x, change, weights["gather_bias"], weights, "attention_norm")
        hidden = self._dense(x, kernels["expand"])
        hidden = self.node("BiasGelu", hidden, weights["expand_bias"], domain=FUSED)
        top = self.node("Max", self.node("ReduceMax", hidden, axes=[-1]), np.float32(GELU_LEAST))
        change = self._product(self._bytes(hidden, top, GELU_ZERO), top, kernels["contract"])
        return self._norm(x, change, weights["contract_bias"], weights, "output_norm")

    def _dense(self, x: str, kernel: Kernel) -> str:
        return self._product(*self._rounded(x, kernel), kernel)

    def _rounded(self, x: str, kernel: Kernel) -> tuple[tuple[str, int], str]:
        x = x if kernel.damping is None else self.node("Mul", x, kernel.damping)
        size = self.node("ReduceMax", self.node("Abs", x), axes=[-1])
        size = self.node("Max", size, np.float32(1e-12))
        return self._bytes(x, size, 128), size

    def _bytes(self, x: str, size: str, zero: int) -> tuple[str, int]:
        shares = self.node("Div", x, size)
        return self.node("QuantizeLinear", shares, _step(zero), np.uint8(zero)), zero

    def _product(self, rounded: tuple[str, int], size: str, kernel: Kernel) -> str:
        x, zero = rounded
        factors = x, kernel.values, _step(zero), kernel.scale, np.uint8(zero)
        return self.node("Mul", self.node("MatMulIntegerToFloat", *factors, domain=FUSED), size)

    def _norm(self, x: str, change: str, bias: Any, weights: Weights, name: str) -> str:
        summed = self.node("Add", self.node("Add", change, bias), x)
        norm = weights[f"{name}_scale"], weights[f"{name}_bias"]
        return self.node("LayerNormalization", summed, *norm, epsilon=self._geometry.epsilon)

    def _constant(self, array: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(array), name))
        return name


def _step(zero: int) -> np.float32:
    return np.float32(1 / (255 - zero))
