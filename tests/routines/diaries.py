"""Small label tables written as timetables."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl

from dayprint.routines import RoutineSettings, find_routines
from dayprint.timeline import build_timeline

MONDAY = datetime(2026, 3, 2)


def diary(days):
    """A row every two minutes, from each day's (start hour, end hour, activity). Later ones win."""
    rows = {
        MONDAY + timedelta(days=number, minutes=minute): activity
        for number, day in enumerate(days)
        for start, end, activity in day
        for minute in range(round(start * 30) * 2, round(end * 30) * 2, 2)
    }
    return pl.DataFrame({"time": list(rows), "activity": list(rows.values())})


def aimless_days(count, seed=0, activities="abcdef", hours=(8, 22)):
    rng = np.random.default_rng(seed)
    days = []
    for _ in range(count):
        starts = np.append(hours[0], np.sort(rng.uniform(*hours, 2 * (hours[1] - hours[0]))))
        days.append([(start, hours[1], str(rng.choice(list(activities)))) for start in starts])
    return days


def analyse(rows, **settings):
    return find_routines(build_timeline(rows), RoutineSettings(**settings))
