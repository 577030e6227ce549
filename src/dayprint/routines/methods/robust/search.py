"""The search: which contexts become patterns, and in what order.

The pattern that fills its hours most fully goes first, and takes its time out of the day. The rest
are tested in the time left, so a pastime is no habit just because work pushes it to the evening.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from dayprint.routines.arrays import Ints
from dayprint.routines.methods.robust.chance import pooled_p_value
from dayprint.routines.methods.robust.contexts import find_contexts
from dayprint.routines.methods.robust.gates import apply_gates
from dayprint.routines.methods.robust.timetable import Candidate, Timetable
from dayprint.routines.observed.mixes import LabelMixes
from dayprint.routines.patterns.attendance import Register
from dayprint.routines.settings import RoutineSettings

ANY_ROUTINE_AT = 0.01
"""The share of wearers without routines for whom the search goes ahead all the same."""
LEAST_ODDS_RATIO = 1.5
"""Over a year, even a trifling lean towards one time is significant. It is not a habit."""


@dataclass(frozen=True)
class RobustResult:
    pattern: Ints
    """Each observation's, from 0 or else -1."""
    evidence: pl.DataFrame
    turns: dict[int, float]
    """By pattern: the minute of a day before which it belongs to the day before."""


def find_robust_patterns(
    observations: pl.DataFrame, mixes: LabelMixes, register: Register, settings: RoutineSettings
) -> RobustResult:
    episode = observations["episode"].to_numpy()
    vectors = mixes.vectors(episode)
    centres = find_contexts(vectors, mixes.minutes(episode))
    timetable = Timetable(observations, vectors @ centres.T, settings.min_days)
    patterns = _take_steadiest_first(timetable, len(centres), settings.false_discovery_rate)
    timetable.admit_mislabelled(patterns)
    timetable.bridge_interruptions()
    pattern, grades = apply_gates(register, timetable.patterns(), patterns, settings.min_days)
    turns = {number: patterns[number].hours.turn for number in grades}
    return RobustResult(pattern, _evidence(patterns, grades), turns)


def _take_steadiest_first(timetable: Timetable, contexts: int, rate: float) -> list[Candidate]:
    tested = {
        context: found for context in range(contexts) if (found := timetable.propose(context))
    }
    all_evidence = [candidate.evidence for candidate in tested.values()]
    if not tested or pooled_p_value(all_evidence) > ANY_ROUTINE_AT:
        return []
    patterns: list[Candidate] = []
    # The contexts that were last tested before the latest pattern took its time.
    stale = set[int]()
    while True:
        passed = _discoveries(list(tested.values()), len(patterns), rate)
        if not passed and not stale:
            return patterns
        # Testing is the slow part, so a result is renewed only when it is about to be used.
        context = max(passed or sorted(stale), key=lambda context: tested[context].share)
        if context not in stale and timetable.claim(tested[context], len(patterns)):
            patterns.append(tested[context])
            stale = set(tested)
        stale.discard(context)
        if found := timetable.propose(context):
            tested[context] = found
        else:
            del tested[context]


def _discoveries(candidates: list[Candidate], earlier: int, rate: float) -> list[int]:
    """The contexts that pass Benjamini and Hochberg's rule, counting `earlier` discoveries.

    Tests are weighted by the time that they are about, which shifting days does not change.
    """
    if not candidates:
        return []
    sizes = np.array([candidate.size for candidate in candidates])
    p_values = np.array([candidate.evidence.p_value for candidate in candidates])
    weighted = p_values * sizes.mean() / sizes
    ordered = np.sort(weighted)
    ranks = earlier + 1 + np.arange(len(candidates))
    bar = ordered[ordered <= rate * ranks / ranks[-1]].max(initial=-1)
    return [
        candidate.context
        for candidate, p_value in zip(candidates, weighted, strict=True)
        if p_value <= bar and candidate.odds_ratio >= LEAST_ODDS_RATIO
    ]


def _evidence(patterns: list[Candidate], grades: dict[int, str]) -> pl.DataFrame:
    rows = [
        (n, grade, patterns[n].evidence.p_value, patterns[n].lift) for n, grade in grades.items()
    ]
    schema = {"pattern": pl.Int64, "evidence": pl.String, "p_value": pl.Float64, "lift": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")
