"""The transformer's layers, in floating point and in 8-bit integers."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import safe_open

from dayprint.vision.graph import Floats, Graph

WIDTH = 768
Affine = tuple[Floats, Floats]
"""A weight, with a row for each output, and a bias."""


class Layers:
    """Writes layers of one tower into `graph`. With `tapped`, each product's input is an output."""

    def __init__(self, weights: Path, tower: str, *, tapped: bool = False) -> None:
        self.graph = Graph()
        self.taps: dict[str, str] = {}
        self._file = safe_open(weights, "numpy")
        self._tower = tower
        self._tapped = tapped

    def weight(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(f"{self._tower}_model.{name}"))

    def affine(self, name: str) -> Affine:
        return self.weight(f"{name}.weight"), self.weight(f"{name}.bias")

    def norm(self, x: str, name: str) -> str:
        return self.graph("LayerNormalization", x, *self.affine(name), epsilon=1e-6)

    def linear(self, x: str, name: str, affine: Affine | None = None) -> str:
        if self._tapped:
            self.taps[name] = x
        return self._in_floats(x, affine or self.affine(name))

    def mlp(self, x: str, name: str) -> str:
        return self.linear(self._gelu(self.linear(x, f"{name}.fc1")), f"{name}.fc2")

    def _in_floats(self, x: str, affine: Affine) -> str:
        return self.graph("Add", self.graph("MatMul", x, affine[0].T), affine[1])

    def _gelu(self, x: str) -> str:
        return self.graph("Gelu", x, approximate="tanh")


class IntegerLayers(Layers):
    """Static quantisation. `ranges` has the low, high and mean of every input channel, by layer.

    Products are written as 1×1 convolutions, because OpenVINO's integer matrix product is no
    faster than floats on AVX2, while its convolution is twice as fast.
    """

    # Without VNNI, x86 adds pairs of products in 16 bits, which full 8-bit weights would overflow.
    LARGEST_WEIGHT = 63
    # In some blocks a few hidden units reach many times the others' range, and stay in floats.
    WILD_UNITS = 16
    GELU_FLOOR = -0.17

    def __init__(self, weights: Path, tower: str, ranges: Mapping[str, Floats]) -> None:
        super().__init__(weights, tower)
        self._ranges = ranges

    def linear(self, x: str, name: str, affine: Affine | None = None) -> str:
        return self._turn(self._from_tokens(x, name, affine or self.affine(name)))

    def mlp(self, x: str, name: str) -> str:
        (first, first_bias), (second, bias) = self.affine(f"{name}.fc1"), self.affine(f"{name}.fc2")
        low, high, mean = self._ranges[f"{name}.fc2"].astype(np.float32)
        reach = (high - low) * np.linalg.norm(second, axis=0)
        order = np.argsort(-reach, kind="stable")
        count = self.WILD_UNITS if reach.max() > 3 * reach[order[self.WILD_UNITS]] else 0
        wild, tame = order[:count], np.sort(order[count:])

        hidden = self._gelu(self._from_tokens(x, f"{name}.fc1", (first[tame], first_bias[tame])))
        step = _steps((high - low)[tame], second[:, tame], follow_range=0.3)
        zero = np.floor(self.GELU_FLOOR / step) * step  # Most units rest at 0: make that exact.
        hidden = self._round(hidden, step[:, None], zero[:, None])
        most = self._turn(self._multiply(hidden, (second[:, tame], bias), step, zero, mean[tame]))
        if not count:
            return most
        rest = self._gelu(self._in_floats(x, (first[wild], first_bias[wild])))
        return self.graph("Add", most, self.graph("MatMul", rest, second[:, wild].T))

    def _from_tokens(self, x: str, name: str, affine: Affine) -> str:
        low, high, mean = self._ranges[name].astype(np.float32)
        step = _steps(high - low, affine[0], follow_range=0.65)
        zero = (low + high - 255 * step) / 2
        return self._multiply(self._turn(self._round(x, step, zero)), affine, step, zero, mean)

    def _round(self, x: str, step: Floats, zero: Floats) -> str:
        g, origin = self.graph, np.array(0, np.uint8)
        levels = g("QuantizeLinear", g("Add", g("Mul", x, 1 / step), -zero / step), 1.0, origin)
        return g("DequantizeLinear", levels, 1.0, origin)

    def _multiply(self, x: str, affine: Affine, step: Floats, zero: Floats, mean: Floats) -> str:
        weight, bias = affine
        scale = np.abs(weight * step).max(axis=1) / self.LARGEST_WEIGHT
        levels = np.round(weight * step / scale[:, None]).astype(np.int8)
        # The bias takes up what rounding the weights does to an average input.
        bias = bias + weight @ mean - scale * (levels @ ((mean - zero) / step))
        origins = np.zeros(len(scale), np.int8)
        kernel = self.graph("DequantizeLinear", levels[:, :, None], scale, origins, axis=0)
        return self.graph("Conv", x, kernel, bias)

    def _gelu(self, x: str) -> str:
        # The model's tanh form differs from this by far less than a step, and costs thrice as much.
        return self.graph("Gelu", x)

    def _turn(self, x: str) -> str:
        """Between a row for each token and, as convolutions want, a row for each channel."""
        return self.graph("Transpose", x, perm=[0, 2, 1])


def _steps(spread: Floats, weight: Floats, follow_range: float) -> Floats:
    """A step for each channel that shares the error between inputs and weights (SmoothQuant)."""
    size = np.sqrt(np.mean(weight**2, axis=0))
    spread, size = (np.maximum(values, np.median(values) / 4) for values in (spread, size))
    balance = spread**follow_range / size ** (1 - follow_range)
    return np.asarray(balance * (spread / balance).max() / 255, np.float32)
