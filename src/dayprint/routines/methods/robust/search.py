"""The search: which contexts become patterns, and in what order.

The pattern that fills its hours most fully goes first, and takes its time out of the day. The rest
are tested in the time left, so a pastime is no habit just because work pushes it to the evening.
"""

import numpy as np
import polars as pl

from dayprint.routines.arrays import Ints
from dayprint.routines.methods.robust.chance import pooled_p_value
from dayprint.routines.methods.robust.contexts import find_contexts
from dayprint.routines.methods.robust.timetable import Candidate, Timetable
from dayprint.routines.observed.mixes import LabelMixes
from dayprint.routines.observed.observations import main_pattern
from dayprint.routines.settings import RoutineSettings

ANY_ROUTINE_AT = 0.01
"""The share of wearers without routines for whom the search goes ahead all the same."""
LEAST_ODDS_RATIO = 1.5
"""Over a year, even a trifling lean towards one time is significant. It is not a habit."""


def find_robust_patterns(
    observations: pl.DataFrame, mixes: LabelMixes, settings: RoutineSettings
) -> tuple[Ints, pl.DataFrame]:
    """Each observation's pattern, from 0 or else -1, and the evidence for each pattern."""
    episode = observations["episode"].to_numpy()
    vectors = mixes.vectors(episode)
    centres = find_contexts(vectors, mixes.minutes(episode))
    timetable = Timetable(observations, vectors @ centres.T, settings.min_days)
    patterns = _take_steadiest_first(timetable, len(centres), settings.false_discovery_rate)
    timetable.admit_mislabelled(patterns)
    timetable.bridge_interruptions()
    pattern = _keep_whole_slots(observations, timetable.patterns(), settings.min_days)
    return pattern, _evidence(patterns)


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


def _keep_whole_slots(observations: pl.DataFrame, pattern: Ints, min_days: int) -> Ints:
    """Drop occurrences too brief to win a slot, so that slots and patterns tell one story."""
    observations = observations.select("day", "slot_row", "weight", pattern=pattern)
    pattern_of_its_slot = main_pattern(observations)[observations["slot_row"]]
    observations = observations.with_columns(wins=pattern_of_its_slot == pattern)
    wins_that_day = pl.col("wins").any().over("pattern", "day")
    days_with_a_win = pl.col("day").filter("wins").n_unique().over("pattern")
    kept = observations.select(wins_that_day & (days_with_a_win >= min_days)).to_series()
    return np.where(kept, pattern, -1)


def _evidence(patterns: list[Candidate]) -> pl.DataFrame:
    rows = [(one.evidence.grade, one.evidence.p_value, one.lift) for one in patterns]
    schema = {"evidence": pl.String, "p_value": pl.Float64, "lift": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row").with_row_index("pattern")
