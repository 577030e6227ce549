"""From a simulated wearer's habits to the episodes of each day."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np
import polars as pl

from dayprint.simulation.camera import Camera, photograph
from dayprint.timeline import MINUTES_A_DAY

FIRST_DAY = datetime(2026, 3, 2)  # A Monday.
EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)

_COMPANY_CHANCE = 2 / 3  # Invented, not measured.


@dataclass(frozen=True)
class Situation:
    scene: str
    activity: str
    objects: tuple[str, ...] = ()


@dataclass(frozen=True)
class Habit:
    situation: Situation
    start: float
    """Hours after midnight, as is `end`."""
    end: float
    weekdays: tuple[int, ...] = EVERY_DAY
    """Monday is 0."""
    chance: float = 0.9
    company: tuple[str, ...] = ()
    """Each of these people is there on two occasions in three."""
    jitter: float | None = None
    """In place of the life's, for something that keeps to no fixed hour."""


@dataclass(frozen=True)
class Life:
    habits: tuple[Habit, ...]
    """Where two overlap, the later in this list wins."""
    pastimes: tuple[Situation, ...]
    """What fills free time, at random. One that is listed twice is twice as common."""
    worn: tuple[float, float] = (7.0, 22.5)
    jitter: float = 18.0
    """The standard deviation of each habit's start, in minutes."""
    days_off: Mapping[int, tuple[Habit, ...]] = field(default_factory=dict)
    """What replaces the habits on some days, counted from 0."""
    worn_jitter: float = 15.0
    """The standard deviation, in minutes, of when the camera is put on and taken off."""
    pastime_minutes: tuple[float, float] = (15, 100)


def simulate(life: Life, days: int, seed: int, camera: Camera | None = None) -> pl.DataFrame:
    """A row a photo: `time`, `scene`, `activity`, `objects`, `people` and the truth, `habit`.

    `habit` is a position in `life.habits`, or null in free time and on days off.
    """
    rng = np.random.default_rng(seed)
    words = pl.List(pl.String)
    episodes = pl.DataFrame(
        [episode for day in range(days) for episode in _live(life, day, rng)],
        schema=["start", "end", "habit", "people", "scene", "activity", "objects"],
        schema_overrides={"habit": pl.Int32, "people": words, "objects": words},
        orient="row",
    )
    return photograph(episodes, camera or Camera(), rng).select(
        (pl.lit(FIRST_DAY) + pl.duration(seconds="second")).alias("time"), pl.exclude("second")
    )


def _live(life: Life, day: int, rng: np.random.Generator) -> Iterator[tuple[object, ...]]:
    habits = life.days_off.get(day, life.habits)
    on, off = (round(hour * 60 + rng.normal(0, life.worn_jitter)) for hour in life.worn)
    plan = np.full(off, -1)
    for number, habit in enumerate(habits):
        if day % 7 in habit.weekdays and rng.random() < habit.chance:
            jitter = life.jitter if habit.jitter is None else habit.jitter
            start = habit.start * 60 + rng.normal(0, jitter)
            length = (habit.end - habit.start) * 60
            length += rng.normal(0, min(life.jitter, length / 6))
            plan[max(round(start), 0) : max(round(start + length), 0)] = number

    minute = on
    while minute < off:
        number = int(plan[minute])
        changes = np.flatnonzero(plan[minute:] != number)
        length = int(changes[0]) if len(changes) else off - minute
        people = []
        if number < 0:
            situation = life.pastimes[rng.integers(len(life.pastimes))]
            length = min(length, round(rng.uniform(*life.pastime_minutes)))
        else:
            situation = habits[number].situation
            people = [name for name in habits[number].company if rng.random() < _COMPANY_CHANCE]
        start = (day * MINUTES_A_DAY + minute) * 60
        truth = None if number < 0 or day in life.days_off else number
        labels = situation.scene, situation.activity, list(situation.objects)
        yield start, start + length * 60, truth, people, *labels
        minute += length
