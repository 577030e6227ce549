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


def merge_tokens(g: Graph, tokens: Tokens, traits: list[str], attention: str, keep: int) -> Tokens:
    """`traits` are the tokens' queries and keys, by which they are compared."""
    count = tokens.count
    joined = g("Concat", *(_directions(g, trait, count) for trait in traits), axis=1)
    likeness = g("Div", g("MatMul", joined, g("Transpose", joined)), float(len(traits)))

    # It is enough for a token to matter to one head.
    drawn = g("Reshape", g("ReduceMax", g("ReduceMean", attention, [2]), [1]), [1, count])
    own = g("Transpose", drawn)
    nearest_better = g("ReduceMax", g("Where", g("Less", own, drawn), likeness, -1.0), [1])
    # The root spares small, distinct things, which draw little attention but are objects.
    loss = g("Reshape", g("Mul", g("Sub", 1.0, nearest_better), g("Sqrt", own)), [count])
    _, kept = g.several("TopK", 2, loss, [keep])

    joins = g("ArgMax", g("Gather", likeness, kept, axis=0), axis=0)
    members = g("Cast", g("Equal", joins, np.arange(keep)[:, None]), to=1)
    weights = g("Mul", members, drawn)
    weights = g("Div", weights, _row_sums(g, weights))
    patches = g("MatMul", members, tokens.patches)
    log_sizes = g("Reshape", g("Log", _row_sums(g, patches)), [1, 1, 1, keep])
    return Tokens(g("MatMul", weights, tokens.values), keep, patches, log_sizes)


def _directions(g: Graph, rows: str, count: int) -> str:
    rows = g("Reshape", rows, [count, -1])
    rows = g("Sub", rows, g("ReduceMean", rows, [0]))
    return g("Div", rows, g("Add", g("ReduceL2", rows, [1]), 1e-6))


def _row_sums(g: Graph, matrix: str) -> str:
    return g("Max", g("ReduceSum", matrix, [1]), 1e-12)  # Of two equal tokens, one gets no members.
