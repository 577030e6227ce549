"""From one wearer's timeline to all the routine tables."""

from dataclasses import dataclass, field

import polars as pl

from dayprint.routines.arrays import Ints
from dayprint.routines.days import time_use
from dayprint.routines.days.events import find_events
from dayprint.routines.days.regularity import judge_days
from dayprint.routines.days.transitions import find_transitions
from dayprint.routines.methods.dbscan import SceneProbabilities, find_dbscan_patterns
from dayprint.routines.methods.paper import find_paper_patterns
from dayprint.routines.methods.robust.search import find_robust_patterns
from dayprint.routines.observed.episodes import find_episodes
from dayprint.routines.observed.mixes import LabelMixes, build_mixes
from dayprint.routines.observed.observations import (
    build_observations,
    clock,
    main_pattern,
    summarise,
)
from dayprint.routines.patterns import describe
from dayprint.routines.patterns.scores import SlotDistance, score_patterns, silhouettes
from dayprint.routines.settings import RoutineSettings
from dayprint.routines.tables import TABLES
from dayprint.schema import Tables
from dayprint.timeline import DAY_START_HOUR, worn_days


@dataclass(frozen=True)
class _Found:
    pattern: Ints
    """Each observation's pattern, from 0 in the order found, or else -1."""
    evidence: pl.DataFrame | None = None
    diagnostics: Tables = field(default_factory=dict)
    threshold: float | None = None


def find_routines(
    photos: pl.DataFrame,
    settings: RoutineSettings,
    *,
    day_start_hour: int = DAY_START_HOUR,
    valid_hours: float = 4.0,
    scene_probabilities: SceneProbabilities | None = None,
) -> Tables:
    """Every table of `TABLES` for one wearer, whose `photos` come from `build_timeline`.

    `scene_probabilities` serves the DBSCAN baseline, which without it uses label shares.
    """
    days = worn_days(photos, valid_hours)
    observations = build_observations(photos, settings.slot_minutes)
    slots = summarise(
        observations, "day", "slot", first=pl.col("minute").min(), last=pl.col("minute").max()
    ).with_columns(
        start=clock(pl.col("slot") * settings.slot_minutes, day_start_hour),
        pattern=pl.lit(None, pl.Int32),
    )
    tables = {
        "slots": slots,
        "routine_days": days,
        "routine_summary": pl.DataFrame({"patterns": 0}),
        "time_use": time_use.count_minutes(photos),
    }
    if observations.height:
        mixes = build_mixes(observations)
        observations = observations.with_columns(episode=find_episodes(observations, mixes))
        tables |= {
            "events": find_events(photos, observations),
            "transitions": find_transitions(observations),
        }
        # Without labels, nothing is known about routines: that is not the same as having none.
        if mixes.labels.height:
            found = _search(observations, slots, mixes, settings, scene_probabilities)
            tables |= _explain(found, observations, slots, mixes, days, settings, day_start_hour)

    tables["routine_summary"] = tables["routine_summary"].with_columns(
        method=pl.lit(settings.method), slots=slots.height
    )
    for name, state in {
        "sequences": next(iter(time_use.states(slots).values())),
        "pattern_sequences": pl.format("P{}", pl.col("pattern").fill_null(0)),
    }.items():
        tables[name] = time_use.widen(
            days["day"], tables["slots"], state, settings.slot_minutes, day_start_hour
        )
    return {name: _conform(name, tables.get(name)) for name in TABLES}


def _search(
    observations: pl.DataFrame,
    slots: pl.DataFrame,
    mixes: LabelMixes,
    settings: RoutineSettings,
    scene_probabilities: SceneProbabilities | None,
) -> _Found:
    row = observations["slot_row"].to_numpy()
    if settings.method == "dbscan":
        pattern = find_dbscan_patterns(observations, slots, mixes, settings, scene_probabilities)
        return _Found(pattern[row])
    if settings.method == "robust":
        return _Found(*find_robust_patterns(observations, mixes, settings))
    result = find_paper_patterns(slots, settings)
    x, y = result.positions.T
    diagnostics = {
        "slot_map": slots.select("day", "start", x=x, y=y, pattern=result.pattern),
        "threshold_scores": result.scores,
    }
    if result.curves:
        diagnostics["variance_curves"] = pl.concat(
            curve.table(result.threshold).with_columns(pattern=number)
            for number, curve in enumerate(result.curves)
        )
    return _Found(result.pattern[row], None, diagnostics, result.threshold)


def _explain(
    found: _Found,
    observations: pl.DataFrame,
    slots: pl.DataFrame,
    mixes: LabelMixes,
    days: pl.DataFrame,
    settings: RoutineSettings,
    day_start_hour: int,
) -> Tables:
    observations = observations.with_columns(pattern=found.pattern)
    by_slot = main_pattern(observations)
    order = describe.find_occurrences(observations.filter(pl.col("pattern") >= 0))
    order = order.group_by("pattern").agg(pl.col("first").median()).sort("first", "pattern")
    number = pl.col("pattern").replace_strict(
        order["pattern"], range(1, order.height + 1), default=None, return_dtype=pl.Int32
    )
    silhouette = silhouettes(SlotDistance(slots), by_slot)
    observations = observations.with_columns(number)
    slots = slots.with_columns(pattern=by_slot, silhouette=pl.Series(silhouette, nan_to_null=True))
    slots = slots.with_columns(number)

    occurrences = describe.find_occurrences(observations)
    patterns = describe.describe_patterns(
        observations, slots, occurrences, settings.slot_minutes, day_start_hour
    )
    if found.evidence is not None:
        evidence = found.evidence.with_columns(number)
        patterns = patterns.join(evidence, on="pattern", maintain_order="left")
    in_patterns = occurrences.group_by("day").agg(minutes_in_patterns=pl.col("minutes").sum())
    days = judge_days(observations, mixes, days).join(in_patterns, on="day", how="left").sort("day")
    observed = pl.col("day").is_in(slots["day"].implode())
    summary = days.select(
        regularity=pl.col("regularity").filter("valid").mean(),
        unusual_days=pl.when(pl.col("unusual").count() > 0).then(pl.col("unusual").sum()),
        threshold=pl.lit(found.threshold),
        **score_patterns(slots, by_slot, silhouette),
    )
    return {
        "slots": slots,
        "patterns": patterns,
        "occurrences": occurrences,
        "typical_photos": describe.find_typical_photos(observations, mixes),
        "routine_days": days.with_columns(
            pl.when(observed).then(pl.col("minutes_in_patterns").fill_null(0))
        ),
        "routine_summary": summary,
    } | {
        name: table.with_columns(number) if "pattern" in table else table
        for name, table in found.diagnostics.items()
    }


def _conform(name: str, frame: pl.DataFrame | None) -> pl.DataFrame:
    """What a method does not give stays empty."""
    table = TABLES[name]
    if frame is not None:
        unknown = {column: pl.lit(None) for column in table.columns if column not in frame}
        frame = frame.with_columns(**unknown)
    return table.conform(frame)
