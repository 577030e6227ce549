"""One wearer's share of the tables, and what several figures need of it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any

import polars as pl

from dayprint.fields import ACTIVITY, PLACE, SCENE, Fields, names, with_own
from dayprint.report.words import Calendar, short, worn_time
from dayprint.schema import Tables
from dayprint.timeline import OF_ROWS, minute_of_day

Row = dict[str, Any]
Thumbnail = Callable[[str], str | None]

FEWEST_DAYS = 3
# The wearers of a page share its rows of days, within these bounds for each.
_DAYS_ON_A_PAGE = 420
_FEWEST_DAYS_DRAWN, _MOST_DAYS_DRAWN = 7, 63


@dataclass(frozen=True, eq=False)
class WearerResults:
    name: str
    anchor: str
    tables: Tables
    settings: dict[str, Any]
    fields: Fields
    thumbnail: Thumbnail
    shared: bool
    most_days: int

    def picture(self, key: str | None) -> str | None:
        return self.thumbnail(key) if key else None

    def minute(self, column: str) -> pl.Expr:
        """A time on a row's `day`, in minutes since that day began."""
        return minute_of_day(column, self.calendar.start_hour)

    def drawn(self, table: str) -> pl.DataFrame:
        """The table's rows on the days that charts have room for."""
        return self.tables[table].filter(pl.col("day") >= self.drawn_days[0]["day"])

    def worn(self, minutes: float) -> str:
        return worn_time(minutes, self.settings["valid_hours"])

    @property
    def has_photos(self) -> bool:
        """Rather than only the rows of tables."""
        return not self.tables["photos"]["time_source"].is_in(OF_ROWS).all()

    @cached_property
    def calendar(self) -> Calendar:
        dates = [day["day"] for day in self.days] or [date.min]
        return Calendar(dates[0], dates[-1], self.settings["day_start_hour"], self.shared)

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
    def gaps_before(self) -> dict[date, tuple[date, date]]:
        """The first and last day of each break in the drawn days, by the day that follows it."""
        a_day = timedelta(days=1)
        pairs = pairwise(day["day"] for day in self.drawn_days)
        return {day: (last + a_day, day - a_day) for last, day in pairs if day - last > a_day}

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
        return days_needed(self.routine["method"], self.settings["min_days"])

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
        """Those that fill the most time first, each with a `title` to show beside its `when`."""
        rows = self.tables["patterns"].to_dicts()
        for row in rows:
            is_renamed = row["name"] != row["description"]
            row["title"] = short(row["name"] if is_renamed else row["what"], 80)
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
    def slots(self) -> list[Row]:
        """Of the days that are drawn, each with the `key` of a photo to show for it.

        A photo of sky has its event's labels too. So of those that suggest the most of the slot's
        labels alone, it is the one nearest the middle.
        """
        slots, labels = self.drawn("slots"), names((ACTIVITY, SCENE, PLACE))
        alone = [f"photo_{label}" for label in labels]
        photos = self.tables["photos"].select("day", "time", "slot_start", "usable", "key", *alone)
        shows = pl.sum_horizontal(pl.col(label) == pl.col(f"photo_{label}") for label in labels)
        off_centre = (pl.int_range(pl.len()) - pl.len() // 2).abs()
        chosen = (
            photos.filter("usable", pl.col("day") >= self.drawn_days[0]["day"])
            .join(slots.select("day", *labels, slot_start="start"), ["day", "slot_start"])
            .sort("time", "key")
            .with_columns(shows=shows.cast(pl.Int32))
            .group_by("day", start="slot_start")
            .agg(pl.col("key").sort_by(-pl.col("shows"), off_centre, "time", "key").first())
        )
        return slots.join(chosen, ["day", "start"], "left").sort("day", "start_minute").to_dicts()

    def _only_row(self, table: str) -> Row:
        frame = self.tables[table]
        return frame.row(0, named=True) if frame.height else dict.fromkeys(frame.columns)


def days_needed(method: str, min_days: int) -> int:
    """For a pattern to be called a habit."""
    return min_days if method == "robust" else FEWEST_DAYS


def split_wearers(
    tables: Tables, provenance: dict[str, Any], thumbnail: Thumbnail, shared: bool
) -> list[WearerResults]:
    tables = {name: table for name, table in tables.items() if "wearer" in table}
    parts = {name: _by_wearer(table) for name, table in tables.items()}
    empty = {name: table.clear() for name, table in tables.items()}
    keys = list(parts["routine_summary"] | parts["days"])
    share_of_days = _DAYS_ON_A_PAGE // max(len(keys), 1)
    return [
        WearerResults(
            name=str(key[0]),
            anchor=f"wearer-{number}",
            tables={table: parts[table].get(key, empty[table]) for table in tables},
            settings=provenance["settings"],
            fields=with_own(provenance["fields"]),
            thumbnail=thumbnail,
            shared=shared,
            most_days=min(max(share_of_days, _FEWEST_DAYS_DRAWN), _MOST_DAYS_DRAWN),
        )
        for number, key in enumerate(keys, start=1)
    ]


def _by_wearer(table: pl.DataFrame) -> dict[tuple[Any, ...], pl.DataFrame]:
    """Without a copy where each wearer's rows lie together, as those of a million photos do."""
    runs = table["wearer"].rle().struct.unnest()
    if runs["value"].is_duplicated().any():
        return table.partition_by("wearer", as_dict=True)
    spans = runs.select("value", start=pl.col("len").cum_sum() - pl.col("len"), length="len")
    return {(name,): table.slice(start, length) for name, start, length in spans.iter_rows()}
