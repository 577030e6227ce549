"""SigLIP 2 base as ONNX graphs. Both towers are the same transformer between different ends."""

from collections.abc import Mapping

import numpy as np

from dayprint.vision.graph import Floats, Graph
from dayprint.vision.layers import WIDTH, Layers
from dayprint.vision.merging import Tokens, merge_tokens

_DEPTH, _HEADS = 12, 12
_HEAD_WIDTH = WIDTH // _HEADS
_PATCH, _GRID = 16, 14
_WINDOW, _WINDOW_STEP = 4, 2


def image_graph(layers: Layers, keep: Mapping[int, int], batch: int = 1) -> bytes:
    """From 224×224×3 bytes to `embeddings`: the whole image's, then one for each window.

    `keep` says, by block, how many tokens are left once that block has merged the others in.
    That needs a `batch` of one.
    """
    g, weight = layers.graph, layers.weight
    patches = g("Reshape", g("Cast", "pixels", to=1), [-1, _PATCH, _GRID, _PATCH * 3])
    patches = g("Reshape", g("Transpose", patches, perm=[0, 2, 1, 3]), [batch, _GRID**2, -1])
    projection = weight("embeddings.patch_embedding.weight").transpose(2, 3, 1, 0)
    x = g("MatMul", g("Sub", g("Div", patches, 127.5), 1.0), projection.reshape(-1, WIDTH))
    x = g(
        "Add",
        x,
        weight("embeddings.patch_embedding.bias") + weight("embeddings.position_embedding.weight"),
    )
    tokens = _encoder(layers, Tokens(x, _GRID**2, np.eye(_GRID**2)), keep)
    pooled = _pool(layers, layers.norm(tokens.values, "post_layernorm"), tokens)
    return g.serialise(
        "pixels",
        np.uint8,
        [batch, _GRID * _PATCH, _GRID * _PATCH, 3],
        {"embeddings": pooled, **layers.taps},
    )


def text_graph(layers: Layers, length: int) -> bytes:
    """From the looked-up vectors of `length` tokens to `embeddings`, which holds one."""
    g = layers.graph
    x = g("Add", "tokens", layers.weight("embeddings.position_embedding.weight"))
    x = _encoder(layers, Tokens(x, length, np.eye(length)), {}).values
    last = g("Gather", layers.norm(x, "final_layer_norm"), [length - 1], axis=1)
    outputs = {"embeddings": layers.linear(last, "head")}
    return g.serialise("tokens", np.float32, [1, length, WIDTH], outputs)


def _encoder(layers: Layers, tokens: Tokens, keep: Mapping[int, int]) -> Tokens:
    for depth in range(_DEPTH):
        block = f"encoder.layers.{depth}"
        normed = layers.norm(tokens.values, f"{block}.layer_norm1")
        update, traits, attention = _attend(layers, normed, f"{block}.self_attn", tokens.log_sizes)
        tokens = tokens.plus(layers.graph, update)
        if depth in keep:
            tokens = merge_tokens(layers.graph, tokens, traits, attention, keep[depth])
        normed = layers.norm(tokens.values, f"{block}.layer_norm2")
        tokens = tokens.plus(layers.graph, layers.mlp(normed, f"{block}.mlp"))
    return tokens


def _attend(layers: Layers, x: str, name: str, log_sizes: str | None) -> tuple[str, list[str], str]:
    """The update, with the queries and keys, and the attention weights, that made it."""
    g = layers.graph
    scales = {"q": _HEAD_WIDTH**-0.5, "k": 1.0, "v": 1.0}
    weight, bias = (
        np.concatenate([layers.weight(f"{name}.{n}_proj.{part}") * s for n, s in scales.items()])
        for part in ("weight", "bias")
    )
    joined = layers.linear(x, f"{name}.qkv", (weight, bias))
    queries, keys, values = g.several("Split", 3, joined, axis=2, num_outputs=3)
    scores = g("MatMul", _by_head(g, queries), _by_head(g, keys, transposed=True))
    attention = g("Softmax", g("Add", scores, log_sizes) if log_sizes else scores, axis=-1)
    return layers.linear(_mix(g, attention, values), f"{name}.out_proj"), [queries, keys], attention


def _pool(layers: Layers, x: str, tokens: Tokens) -> str:
    """The model's pooling head, over the whole image and again over each window of patches."""
    g = layers.graph
    weights = np.split(layers.weight("head.attention.in_proj_weight"), 3)
    biases = np.split(layers.weight("head.attention.in_proj_bias"), 3)
    # The query is a constant, so it folds into the key projection.
    query = (weights[0] @ layers.weight("head.probe").ravel() + biases[0]) * _HEAD_WIDTH**-0.5
    probe = (query[:, None] * weights[1]).reshape(_HEADS, _HEAD_WIDTH, WIDTH).sum(axis=1)
    scores = g(
        "Reshape", g("Transpose", g("MatMul", x, probe.T), perm=[0, 2, 1]), [0, _HEADS, 1, -1]
    )
    patches_inside = g("MatMul", _windows(), g("Transpose", tokens.patches))
    attention = g("Softmax", g("Add", scores, g("Log", g("Max", patches_inside, 1e-30))), axis=-1)
    values = layers.linear(x, "head.values", (weights[2], biases[2]))
    pooled = layers.linear(_mix(g, attention, values), "head.attention.out_proj")
    return g("Add", pooled, layers.mlp(layers.norm(pooled, "head.layernorm"), "head.mlp"))


def _windows() -> Floats:
    """A row for the whole image and for each window, with a 1 for each patch inside."""
    starts = np.arange(0, _GRID - _WINDOW + 1, _WINDOW_STEP)[:, None]
    inside = (np.arange(_GRID) >= starts) & (np.arange(_GRID) < starts + _WINDOW)
    return np.vstack([np.ones(_GRID**2), np.kron(inside, inside)]).astype(np.float32)


def _by_head(g: Graph, x: str, *, transposed: bool = False) -> str:
    order = [0, 2, 3, 1] if transposed else [0, 2, 1, 3]
    return g("Transpose", g("Reshape", x, [0, -1, _HEADS, _HEAD_WIDTH]), perm=order)


def _mix(g: Graph, attention: str, values: str) -> str:
    mixed = g("MatMul", attention, _by_head(g, values))
    return g("Reshape", g("Transpose", mixed, perm=[0, 2, 1, 3]), [0, -1, WIDTH])
