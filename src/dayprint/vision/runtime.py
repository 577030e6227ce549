"""Run a model graph: OpenVINO on the processor or an Intel GPU, or ONNX Runtime.

Each call uses one core. Speed comes from calling in several threads, one photo each, which
leaves no core idle and makes a photo's result independent of every other photo.
"""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from dayprint.errors import InputError
from dayprint.memory import require_memory
from dayprint.vision.cache import built_once, short_hash

Model = Callable[[NDArray[Any]], dict[str, NDArray[Any]]]
"""Takes the graph's one input and gives its outputs by name. Safe in any thread."""

_OPENVINO = {"cpu": "CPU", "intel-gpu": "GPU"}
_ONNX_RUNTIME = {"onnxruntime": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
DEVICES = (*_OPENVINO, *_ONNX_RUNTIME)
_COPIES_WHILE_LOADING = 3
"""Measured: a graph takes from three to four times its size until it is compiled."""
# OpenVINO's bindings set up their NumPy types on first use, and two threads that arrive there
# together can deadlock over the interpreter's lock.
_FIRST_CALL = threading.Lock()


def cores() -> int:
    """The cores that this process may use, which a batch scheduler may have narrowed."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def compile_model(
    graph: Path | bytes,
    *,
    device: str = "cpu",
    shape: list[int] | None = None,
    keep: bool = False,
) -> Model:
    """Compile an ONNX or OpenVINO graph. `shape` replaces that of its input; -1 means any size.

    With `keep`, the compiled form is stored beside the graph's file, for this kind of processor.
    """
    if isinstance(graph, Path) and graph.exists():
        require_memory(_COPIES_WHILE_LOADING * graph.stat().st_size, "loading a model")
    if device in _ONNX_RUNTIME:
        return _with_onnx_runtime(graph, _ONNX_RUNTIME[device])
    core = _openvino().Core()
    if _OPENVINO[device] not in {name.split(".")[0] for name in core.available_devices}:
        raise InputError(f"OpenVINO finds no {_OPENVINO[device]} here. Use --device cpu.")
    # Left alone, OpenVINO drops to 16-bit floats where it can, and results differ by machine.
    options: dict[str, Any] = {"INFERENCE_PRECISION_HINT": "f32"}
    if device == "cpu":
        options |= {
            "NUM_STREAMS": str(cores()),
            "INFERENCE_NUM_THREADS": cores(),
            "ENABLE_CPU_PINNING": False,
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0,
        }
    model = graph if isinstance(graph, Path) and not shape else core.read_model(graph)
    if shape:
        model.reshape(shape)  # type: ignore[union-attr]
    if keep and device == "cpu":
        about = [
            core.get_property("CPU", n) for n in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
        ]
        kind = short_hash(repr([about, options, _openvino().get_version()]).encode())
        stored = built_once(
            Path(f"{graph!s}.{kind}"),
            lambda: core.compile_model(model, "CPU", options).export_model().getvalue(),
        )
        compiled = core.import_model(stored.read_bytes(), "CPU", options)
    else:
        compiled = core.compile_model(model, _OPENVINO[device], options)
    names = [output.any_name for output in compiled.outputs]
    per_thread, has_run = threading.local(), threading.Event()

    def run(given: NDArray[Any]) -> dict[str, NDArray[Any]]:
        if not hasattr(per_thread, "request"):
            per_thread.request = compiled.create_infer_request()
        with nullcontext() if has_run.is_set() else _FIRST_CALL:
            outputs = per_thread.request.infer([given]).to_tuple()
        has_run.set()
        return dict(zip(names, outputs, strict=True))

    return run


@cache
def _openvino() -> Any:
    # Importing OpenVINO's converter, which we never use, reports a usage event over the network.
    # The package tolerates the converter's absence, so hide it for the length of the import.
    converter = "openvino.tools.ovc"
    hidden = sys.modules.setdefault(converter, None) is None  # type: ignore[arg-type]
    try:
        import openvino
    finally:
        if hidden:
            del sys.modules[converter]
    return openvino


def onnx_runtime() -> Any:
    """The module, with the telemetry that it has from the first moment switched off."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except ImportError:
        raise InputError('This device needs the "cuda" or the "onnxruntime" extra.') from None
    onnxruntime.disable_telemetry_events()
    return onnxruntime


def _with_onnx_runtime(graph: Path | bytes, provider: str) -> Model:
    onnxruntime = onnx_runtime()
    missing = InputError(f'ONNX Runtime cannot use {provider} here. Is the "cuda" extra installed?')
    if provider not in onnxruntime.get_available_providers():
        raise missing
    if provider == "CUDAExecutionProvider":
        onnxruntime.preload_dlls()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Left alone, CUDA multiplies fp32 with ten bits of precision, and labels differ by machine.
    exact = {"use_tf32": "0"} if provider == "CUDAExecutionProvider" else {}
    session = onnxruntime.InferenceSession(graph, options, providers=[(provider, exact)])
    if provider not in session.get_providers():  # It would carry on with the CPU, unasked.
        raise missing
    name, names = session.get_inputs()[0].name, [output.name for output in session.get_outputs()]
    return lambda given: dict(zip(names, session.run(None, {name: given}), strict=True))
