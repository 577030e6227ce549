"""Expand the block-quantised weights of an ONNX file before a runtime sees them.

OpenVINO loads SFace's file without complaint, but misreads its blocks. The descriptors then have
little in common with OpenCV's, and differ from run to run.
"""

from pathlib import Path

import numpy as np


def dequantised(file: Path) -> bytes:
    """The graph, with plain floats wherever it had a `DequantizeLinear` of stored weights."""
    import onnx
    from onnx.numpy_helper import from_array, to_array

    model = onnx.load(file)
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for node in [node for node in graph.node if node.op_type == "DequantizeLinear"]:
        stored, scale, zero = (to_array(weights[name]).astype(np.float32) for name in node.input)
        options = {attribute.name: attribute.i for attribute in node.attribute}
        axis = options["axis"]
        block = np.arange(stored.shape[axis]) // options["block_size"]
        floats = (stored - zero.take(block, axis)) * scale.take(block, axis)
        graph.initializer.append(from_array(floats, node.output[0]))
        graph.node.remove(node)
    # The file also lists its weights as inputs, which would let a caller replace them.
    del graph.input[1:]
    return bytes(model.SerializeToString())
