"""One wearer's share of the tables, and what several figures need of it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import polars as pl

from dayprint.report.words import Calendar, short
from dayprint.schema import TIME, Tables
from dayprint.timeline import LONGEST_WORN_GAP

Row = dict[str, Any]
Thumbnail = Callable[[str], str | None]

FEWEST_DAYS = 3
MINUTES_A_DAY = 24 * 60
_DAYS_ON_A_PAGE, _DAYS_OF_A_WEARER = 420, (7, 63)
_INVISIBLE_GAP = 120


@dataclass(frozen=True, eq=False)
class Wearer:
    name: str
    anchor: str
    tables: Tables
    settings: dict[str, Any]
    thumbnail: Thumbnail
    shared: bool
    most_days: int

    def picture(self, key: str | None) -> str | None:
        return self.thumbnail(key) if key else None

    def minute(self, column: str) -> pl.Expr:
        """A time on a row's `day`, in minutes since that day began."""
        since_midnight = (pl.col(column) - pl.col("day").cast(TIME)).dt.total_seconds() / 60
        return since_midnight - self.calendar.start_hour * 60

    def drawn(self, table: str) -> pl.DataFrame:
        """The table's rows on the days that charts have room for."""
        return self.tables[table].filter(pl.col("day") >= self.drawn_days[0]["day"])

    @cached_property
    def calendar(self) -> Calendar:
        first, last = (self.days[0]["day"], self.days[-1]["day"]) if self.days else [date.min] * 2
        return Calendar(first, last, self.settings["day_start_hour"], self.shared)

    @cached_property
    def days(self) -> list[Row]:
        return self.tables["days"].sort("day").to_dicts()

    @cached_property
    def valid_days(self) -> list[Row]:
        return [day for day in self.days if day["valid"]]

    @cached_property
    def drawn_days(self) -> list[Row]:
        return self.days[-self.most_days :]

    @cached_property
    def minutes_worn(self) -> float:
        return float(sum(day["minutes_worn"] for day in self.days))

    @cached_property
    def minutes_a_day(self) -> float | None:
        valid = self.valid_days
        return sum(day["minutes_worn"] for day in valid) / len(valid) if valid else None

    @cached_property
    def routine(self) -> Row:
        return self._only_row("routine_summary")

    @cached_property
    def days_observed(self) -> int:
        return self.tables["slots"]["day"].n_unique()

    @property
    def days_needed(self) -> int:
        """For a pattern to be called a habit."""
        return int(self.settings["min_days"]) if self.routine["method"] == "robust" else FEWEST_DAYS

    @property
    def routines_known(self) -> bool:
        """Finding nothing says nothing without labels, or in too few days."""
        enough = self.days_observed >= self.days_needed
        return bool(self.patterns) or (enough and self.routine["coverage"] is not None)

    @cached_property
    def social(self) -> Row:
        return self._only_row("social")

    @cached_property
    def patterns(self) -> list[Row]:
        """Those that fill the most time first, each with a `title` that leaves out its `when`."""
        rows = self.tables["patterns"].to_dicts()
        for row in rows:
            days = "" if row["weekdays"] == "any day" else f"{row['weekdays']} "
            row["when"] = f"{days}{row['start']}–{row['end']}"
            row["title"] = short(row["name"].removesuffix(f", {row['when']}"), 80)
        return sorted(rows, key=lambda row: -row["days"] * row["minutes"])

    @cached_property
    def companions(self) -> pl.DataFrame:
        """Everyone with an interaction, longest first."""
        people = self.tables["people"].filter(pl.col("interactions") > 0)
        return people.sort(-pl.col("minutes"), "person")

    @cached_property
    def names(self) -> dict[str, str]:
        people = self.companions.select("person", shown=pl.coalesce("name", "person"))
        return {person: short(name, 40) for person, name in people.iter_rows()}

    @cached_property
    def usable_photos(self) -> pl.DataFrame:
        """Of the days that are drawn."""
        photos = self.tables["photos"].lazy().select("day", "time", "seconds", "usable", "key")
        return (
            photos.filter("usable", pl.col("day") >= self.drawn_days[0]["day"])
            .with_columns(minute=self.minute("time"))
            .sort("time", maintain_order=True)
            .collect()
        )

    @cached_property
    def worn(self) -> list[tuple[date, float, float]]:
        """Each unbroken stretch of worn time: its day, and its first and last minute."""
        minute, seconds = pl.col("minute"), pl.col("seconds")
        # A diary row lasts until the next. Two photos each stand for half of a gap that was worn.
        halves = (2 * pl.min_horizontal(seconds, seconds.shift())).clip(0, LONGEST_WORN_GAP)
        reach = pl.max_horizontal(seconds.shift(), halves, _INVISIBLE_GAP)
        broken = (minute.diff() * 60 > reach + 1).fill_null(True)
        last = pl.max_horizontal(minute.last(), minute.first() + seconds.sum() / 60)
        return (
            self.usable_photos.group_by("day", stretch=broken.cum_sum(), maintain_order=True)
            .agg(first=minute.first(), last=last.clip(0, MINUTES_A_DAY))
            .drop("stretch")
            .rows()
        )

    @cached_property
    def slots(self) -> list[Row]:
        """Of the days that are drawn, each with its `first` minute and its middle photo's `key`."""
        length = self.settings["slot_minutes"]
        hour, minute = (pl.col("start").str.slice(at, 2).cast(pl.Int64) for at in (0, 3))
        middles = self.usable_photos.group_by(
            "day", first=(pl.col("minute") // length * length).cast(pl.Int64)
        ).agg(pl.col("key").get(pl.len() // 2))
        return (
            self.drawn("slots")
            .select(
                *("day", "start", "scene", "activity", "objects", "pattern"),
                first=(hour - self.calendar.start_hour) % 24 * 60 + minute,
            )
            .join(middles, ["day", "first"], "left")
            .sort("day", "first")
            .to_dicts()
        )

    def _only_row(self, table: str) -> Row:
        frame = self.tables[table]
        return frame.row(0, named=True) if frame.height else dict.fromkeys(frame.columns)


def split_wearers(
    tables: Tables, settings: dict[str, Any], thumbnail: Thumbnail, shared: bool
) -> list[Wearer]:
    parts = {name: table.partition_by("wearer", as_dict=True) for name, table in tables.items()}
    empty = {name: table.clear() for name, table in tables.items()}
    names = list(parts["routine_summary"] | parts["days"])
    fewest, most = _DAYS_OF_A_WEARER
    return [
        Wearer(
            str(name[0]),
            f"wearer-{number}",
            {table: parts[table].get(name, empty[table]) for table in tables},
            settings,
            thumbnail,
            shared,
            most_days=min(max(_DAYS_ON_A_PAGE // len(names), fewest), most),
        )
        for number, name in enumerate(names, start=1)
    ]
