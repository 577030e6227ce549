"""The likeliest sequence of states, by Viterbi's algorithm."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.intp]


def best_path(scores: Floats, first: Floats, moves: Floats, changes: Floats) -> Ints:
    """A state for each step. All four arguments are logarithms.

    `scores[step, state]` is the evidence, `first[state]` the chance of beginning there,
    `changes[step]` the odds of leaving a state just before that step, and `moves[to, source]` the
    chance of where one then goes.
    """
    best = np.empty(scores.shape)
    stayed = np.ones(scores.shape, bool)
    best[0] = first + scores[0]
    for step in range(1, len(scores)):
        staying = best[step - 1]
        arriving = (moves + staying).max(axis=1) + changes[step]
        stayed[step] = staying >= arriving
        best[step] = np.maximum(staying, arriving) + scores[step]

    path = np.empty(len(scores), np.intp)
    state = best[-1].argmax()
    for step in reversed(range(len(scores))):
        path[step] = state
        if not stayed[step, state]:
            state = (moves[state] + best[step - 1]).argmax()
    return path
