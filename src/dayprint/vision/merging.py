"""Merge tokens that say the same thing, so that the later blocks have less to do.

A wall or the sky fills many patches. After Bolya et al.'s Token Merging, a merged token weighs in
attention as much as the patches it stands for. Here, the tokens kept are those that draw attention
and are unlike any token that draws more.
"""

from dataclasses import dataclass, replace

import numpy as np

from dayprint.vision.graph import Graph, Value


@dataclass(frozen=True)
class Tokens:
    values: str
    count: int
    patches: Value
    """A row for each token, with a 1 for each patch that it stands for."""
    log_sizes: str | None = None

    def plus(self, g: Graph, update: str) -> "Tokens":
        return replace(self, values=g("Add", self.values, update))


def merge_tokens(g: Graph, tokens: Tokens, keys: str, attention: str, keep: int) -> Tokens:
    count = tokens.count
    keys = g("Reshape", keys, [count, -1])
    keys = g("Sub", keys, g("ReduceMean", keys, [0]))
    keys = g("Div", keys, g("Add", g("ReduceL2", keys, [1]), 1e-6))
    likeness = g("MatMul", keys, g("Transpose", keys))

    drawn = g("Reshape", g("ReduceMean", attention, [1, 2]), [1, count])
    own = g("Transpose", drawn)
    nearest_better = g("ReduceMax", g("Where", g("Less", own, drawn), likeness, -1.0), [1])
    loss = g("Reshape", g("Mul", g("Sub", 1.0, nearest_better), own), [count])
    _, kept = g.several("TopK", 2, loss, [keep])

    joins = g("ArgMax", g("Gather", likeness, kept, axis=0), axis=0)
    members = g("Cast", g("Equal", joins, np.arange(keep)[:, None]), to=1)
    weights = g("Mul", members, drawn)
    weights = g("Div", weights, _row_sums(g, weights))
    patches = g("MatMul", members, tokens.patches)
    log_sizes = g("Reshape", g("Log", _row_sums(g, patches)), [1, 1, 1, keep])
    return Tokens(g("MatMul", weights, tokens.values), keep, patches, log_sizes)


def _row_sums(g: Graph, matrix: str) -> str:
    return g("Max", g("ReduceSum", matrix, [1]), 1e-12)  # Of two equal tokens, one gets no members.
