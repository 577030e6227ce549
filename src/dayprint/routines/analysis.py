"""From one wearer's timeline to all the routine tables."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from dayprint.fields import FIELDS, Fields
from dayprint.routines.arrays import Ints, one_thread
from dayprint.routines.days.events import describe_events, number_events
from dayprint.routines.days.habits import find_habits
from dayprint.routines.days.regularity import judge_days
from dayprint.routines.days.time_use import count_minutes, find_sequences
from dayprint.routines.days.transitions import find_transitions
from dayprint.routines.methods.dbscan import SceneProbabilities, find_dbscan_patterns
from dayprint.routines.methods.paper import find_paper_patterns
from dayprint.routines.methods.robust.search import find_robust_patterns
from dayprint.routines.observed.episodes import find_episodes
from dayprint.routines.observed.mixes import LabelMixes, build_mixes
from dayprint.routines.observed.observations import build_observations, main_pattern, summarise
from dayprint.routines.patterns import describe
from dayprint.routines.patterns.attendance import Attendance, Register
from dayprint.routines.patterns.scores import SlotDistance, score_patterns, silhouettes
from dayprint.routines.settings import RoutineSettings
from dayprint.routines.tables import declare_tables
from dayprint.schema import Table, Tables
from dayprint.timeline import DAY_START_HOUR, SlotGrid, in_utc, worn_days


@dataclass(frozen=True)
class _Found:
    pattern: Ints
    """Each observation's pattern, from 0 in the order found, or else -1."""
    evidence: pl.DataFrame | None = None
    turns: dict[int, float] = field(default_factory=dict)
    diagnostics: Tables = field(default_factory=dict)
    threshold: float | None = None


@one_thread()
def find_routines(
    photos: pl.DataFrame,
    settings: RoutineSettings,
    *,
    day_start_hour: int = DAY_START_HOUR,
    valid_hours: float = 4.0,
    scene_probabilities: SceneProbabilities | None = None,
    fields: Fields = FIELDS,
) -> Tables:
    """Every table of `declare_tables(fields)` for one wearer, from their `build_timeline`.

    A study's own `fields` are summarised and timed, but have no say in episodes or patterns.
    `scene_probabilities` serves the DBSCAN baseline, which without it uses label shares.
    """
    grid = SlotGrid(settings.slot_minutes, day_start_hour)
    photos = grid.place(photos)
    days = worn_days(photos, valid_hours)
    observations = build_observations(photos).with_columns(pattern=pl.lit(None, pl.Int32))
    slots = _summarise_slots(observations, fields)
    tables = {
        "slots": slots,
        "routine_days": days,
        "routine_summary": pl.DataFrame({"patterns": 0}),
        "time_use": count_minutes(observations, fields),
    }
    if observations.height:
        mixes = build_mixes(observations)
        observations = observations.with_columns(episode=find_episodes(observations, mixes))
        observations = number_events(photos, observations)
        tables["events"] = describe_events(observations, fields)
        tables["transitions"] = find_transitions(observations)
        # Without labels, nothing is known about routines: that is not the same as having none.
        if mixes.labels.height:
            register = Register(observations, grid)
            found = _search(observations, slots, mixes, register, settings, scene_probabilities)
            observations, explained = _explain(found, observations, slots, mixes, register)
            tables |= explained | _judge(observations, mixes, days, explained["routine_summary"])
        tables["habits"] = find_habits(observations, days, fields, settings.min_days, grid)

    tables["routine_summary"] = tables["routine_summary"].with_columns(
        method=pl.lit(settings.method), slots=slots.height
    )
    tables["photo_slots"] = _photo_slots(photos, tables["slots"], observations)
    tables |= find_sequences(days["day"], tables["slots"], grid)
    declared = declare_tables(fields)
    return {name: _conform(table, tables.get(name)) for name, table in declared.items()}


def _summarise_slots(observations: pl.DataFrame, fields: Fields) -> pl.DataFrame:
    """A row for each observed slot, in no pattern yet."""
    slots = summarise(
        observations,
        ["day", "slot"],
        fields,
        start=pl.col("slot_start").first(),
        start_utc=in_utc("slot_time").first(),
        start_minute=pl.col("start_minute").first(),
        end_minute=pl.col("end_minute").first(),
        first_minute=pl.col("minute").min(),
        last_minute=pl.col("minute").max(),
    )
    return slots.with_columns(pattern=pl.lit(None, pl.Int32))


def _photo_slots(
    photos: pl.DataFrame, slots: pl.DataFrame, observations: pl.DataFrame
) -> pl.DataFrame:
    """A photo has its slot's pattern, unless it is in an occurrence too brief for a slot."""
    of_slots = slots.select("day", "slot", of_slot="pattern")
    has_a_slot = pl.col("pattern").eq_missing(pl.col("of_slot")).any().over("pattern", "day")
    own = observations.join(of_slots, ["day", "slot"]).select(
        "event", photo_id="id", brief=pl.when(~has_a_slot).then("pattern")
    )
    return (
        photos.select("day", "slot", "slot_start", "slot_end", photo_id="id")
        .join(own, "photo_id", "left", maintain_order="left")
        .join(of_slots, ["day", "slot"], "left", maintain_order="left")
        .with_columns(pattern=pl.coalesce("brief", "of_slot"))
    )


def _search(
    observations: pl.DataFrame,
    slots: pl.DataFrame,
    mixes: LabelMixes,
    register: Register,
    settings: RoutineSettings,
    scene_probabilities: SceneProbabilities | None,
) -> _Found:
    if settings.method == "robust":
        robust = find_robust_patterns(observations, mixes, register, settings)
        return _Found(robust.pattern, robust.evidence, robust.turns)
    slot_row = observations["slot_row"].to_numpy()
    if settings.method == "dbscan":
        pattern = find_dbscan_patterns(observations, slots, mixes, settings, scene_probabilities)
        return _Found(pattern[slot_row])
    result = find_paper_patterns(slots, settings)
    return _Found(
        result.pattern[slot_row], diagnostics=result.diagnostics(slots), threshold=result.threshold
    )


def _explain(
    found: _Found,
    observations: pl.DataFrame,
    slots: pl.DataFrame,
    mixes: LabelMixes,
    register: Register,
) -> tuple[pl.DataFrame, Tables]:
    """The observations, each with its `pattern` as users see it; and the patterns' tables."""
    slot_pattern = main_pattern(observations, found.pattern)
    silhouette = silhouettes(SlotDistance(slots), slot_pattern)
    in_order = _in_order_of_start(found, register)
    whole = {"threshold": found.threshold, "patterns": len(in_order)}
    scores = score_patterns(slots, slot_pattern, silhouette) | whole

    attendances = dict(enumerate(in_order.values(), start=1))
    renumbered = pl.col("pattern").replace_strict(
        list(in_order), list(attendances), default=None, return_dtype=pl.Int32
    )
    observations = observations.with_columns(pattern=found.pattern).with_columns(renumbered)
    slots = slots.with_columns(
        pattern=slot_pattern, silhouette=pl.Series(silhouette, nan_to_null=True)
    ).with_columns(renumbered)
    tables = {
        name: table.with_columns(renumbered) if "pattern" in table else table
        for name, table in found.diagnostics.items()
    }
    tables |= {"slots": slots, "routine_summary": pl.DataFrame(scores)}
    if not attendances:
        return observations, tables

    hour = register.grid.day_start_hour
    patterns = describe.describe_patterns(attendances, observations, slots, hour)
    if found.evidence is not None:
        evidence = found.evidence.with_columns(renumbered)
        patterns = patterns.join(evidence, on="pattern", maintain_order="left")
    return observations, tables | {
        "patterns": patterns,
        "occurrences": describe.list_occurrences(attendances, observations, register.dates),
        "typical_photos": describe.find_typical_photos(observations, mixes),
    }


def _in_order_of_start(found: _Found, register: Register) -> dict[int, Attendance]:
    """By the patterns' numbers as they were found."""
    attendances = {}
    for number in np.unique(found.pattern[found.pattern >= 0]).tolist():
        members = np.flatnonzero(found.pattern == number)
        if seen := register.attendance(members, found.turns.get(number, 0)):
            attendances[number] = seen
    return dict(sorted(attendances.items(), key=lambda item: float(np.median(item[1].first))))


def _judge(
    observations: pl.DataFrame, mixes: LabelMixes, days: pl.DataFrame, summary: pl.DataFrame
) -> Tables:
    """How far each day kept to the routine. That is unknown of a day that was not observed."""
    in_patterns = pl.col("seconds").filter(pl.col("pattern").is_not_null())
    minutes = observations.group_by("day").agg(minutes_in_patterns=in_patterns.sum() / 60)
    days = judge_days(observations, mixes, days).join(minutes, "day", "left", maintain_order="left")
    of_all_days = days.select(
        regularity=pl.col("regularity").filter("valid").mean(),
        unusual_days=pl.when(pl.col("unusual").count() > 0).then(pl.col("unusual").sum()),
    )
    return {"routine_days": days, "routine_summary": summary.hstack(of_all_days)}


def _conform(table: Table, frame: pl.DataFrame | None) -> pl.DataFrame:
    """What a method does not give stays empty."""
    if frame is None:
        return table.conform()
    unknown = {column: pl.lit(None) for column in table.columns if column not in frame}
    return table.conform(frame.with_columns(**unknown) if unknown else frame)
