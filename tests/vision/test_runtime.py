import subprocess
import sys

import pytest

from dayprint import InputError
from dayprint.vision.runtime import compile_model, onnx_runtime

# It can only happen once in a process. Unguarded, about every second run of this hangs.
FIRST_CALLS_TOGETHER = """
import faulthandler, threading
import numpy as np
from dayprint.vision.graph import Graph
from dayprint.vision.runtime import compile_model

g = Graph()
model = compile_model(g.serialise("x", np.uint8, [1, 4], {"y": g("Cast", "x", to=1)}))
faulthandler.dump_traceback_later(30, exit=True)

import openvino
together, create = threading.Barrier(8), openvino.CompiledModel.create_infer_request
openvino.CompiledModel.create_infer_request = lambda self: (
    create(self), together.wait(), sum(range(100_000))
)[0]
for _ in range(8):
    threading.Thread(target=lambda: print(model(np.ones((1, 4), np.uint8))["y"].sum())).start()
"""


def test_threads_that_call_first_together_do_not_deadlock():
    for _ in range(6):
        command = [sys.executable, "-c", FIRST_CALLS_TOGETHER]
        assert subprocess.check_output(command, text=True).count("4.0") == 8


def test_a_missing_device_is_named_and_not_replaced_by_the_processor():
    if "CUDAExecutionProvider" in onnx_runtime().get_available_providers():
        pytest.skip("this computer has CUDA")
    with pytest.raises(InputError, match="cannot use CUDAExecutionProvider"):
        compile_model(b"", device="cuda")
