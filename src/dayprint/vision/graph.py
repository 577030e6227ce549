"""A few lines of sugar for writing an ONNX graph as ordinary expressions."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Floats = NDArray[np.float32]
Value = str | NDArray[Any] | float | list[int]
"""The name of a node's output, or a constant."""


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def __call__(self, op: str, *inputs: Value, **attributes: Any) -> str:
        """Add an operator and give the name of its output."""
        return self.several(op, 1, *inputs, **attributes)[0]

    def several(self, op: str, count: int, *inputs: Value, **attributes: Any) -> list[str]:
        names = [self._named(value) for value in inputs]
        outputs = [f"{op}{len(self._nodes)}.{index}" for index in range(count)]
        self._nodes.append(helper.make_node(op, names, outputs, **attributes))
        return outputs

    def serialise(
        self, given: str, dtype: type, shape: list[int], outputs: dict[str, str]
    ) -> bytes:
        """Finish a graph that has the one input `given`, and float outputs."""
        renamed = {value: name for name, value in outputs.items()}
        for node in self._nodes:
            node.input[:] = [renamed.get(value, value) for value in node.input]
            node.output[:] = [renamed.get(value, value) for value in node.output]
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        graph = helper.make_graph(
            self._nodes,
            "siglip2",
            [helper.make_tensor_value_info(given, element, shape)],
            [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        return bytes(model.SerializeToString())

    def _named(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value, np.int64 if isinstance(value, list) else None)
        if array.dtype.kind == "f":
            array = array.astype(np.float32, copy=False)
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name
