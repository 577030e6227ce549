"""The main rows of `comparisons`, and time use across wearers."""

from typing import Any

import polars as pl

from dayprint.comparisons import FEWEST_WEARERS
from dayprint.fields import ACTIVITY, PLACE, SETTING, names, own, with_own
from dayprint.report import words
from dayprint.report.results import Row
from dayprint.routines.words import capitalised
from dayprint.schema import Tables

_MOST_PAIRS = 6
"""Shown for one column, which is all those of four groups."""
_MOST_LABELS = 8
_KINDS = {ACTIVITY.name: "Activities", SETTING.name: "Indoors and out", PLACE.name: "Places"}
_SOCIAL = {
    "minutes_company": "Time in company",
    "share_company": "Time in company",
    "minutes_alone": "Time alone",
    "people": "People met",
    "interactions": "Interactions",
}


def comparison_blocks(tables: Tables, provenance: dict[str, Any]) -> list[Row]:
    """One for each two values that are set against each other, with the measures that are shown.

    Those are chosen by how much time they fill, and never by how they came out.
    """
    shown = _shown_measures(tables, provenance)
    pair = pl.struct("first", "second").rle_id().over("by")
    rows = tables["comparisons"].with_columns(pair=pair, pairs=(pair.max() + 1).over("by"))
    rows = rows.filter(pl.col("pair") < _MOST_PAIRS)
    blocks = []
    for theirs in rows.partition_by("by", "pair"):
        by_measure = {row["measure"]: row for row in theirs.iter_rows(named=True)}
        lines = [one | by_measure[one["measure"]] for one in shown if one["measure"] in by_measure]
        worn = lines[0]
        is_last_shown = worn["pair"] == _MOST_PAIRS - 1
        blocks.append(
            worn
            | {
                "title": _title(worn),
                "wearers": _wearers(worn),
                "lines": [_line(line, lines) for line in lines],
                "has_intervals": any(line["low"] is not None for line in lines),
                "left_out": worn["pairs"] - _MOST_PAIRS if is_last_shown else 0,
            }
        )
    return blocks


def time_use_across(tables: Tables, provenance: dict[str, Any]) -> list[Row]:
    """For each kind: its largest labels, each with every wearer's minutes on their average day."""
    measures = tables["measures"].filter(unit="minutes")
    uses = []
    for kind, title in _kinds(provenance).items():
        of_kind = measures.filter(kind=kind)
        means = _wearers_means(tables, of_kind["measure"].to_list()).drop_nulls()
        labels: list[Row] = [
            {
                "name": words.label(label),
                "mean": means[measure].mean(),
                "dots": means.select("wearer", measure).rows(),
            }
            for measure, label in _largest(means, of_kind)
        ]
        if labels:
            end = max(minutes for label in labels for _, minutes in label["dots"])
            others = sum(bool(column.any()) for column in means.drop("wearer") > 0) - len(labels)
            uses.append(
                {
                    "title": title,
                    "labels": labels,
                    "end": end,
                    "wearers": means.height,
                    "others": others,
                }
            )
    return uses


def _kinds(provenance: dict[str, Any]) -> dict[str, str]:
    fields = names(own(with_own(provenance["fields"])))
    return _KINDS | {name: capitalised(words.label(name)) for name in fields}


def _wearers_means(tables: Tables, measures: list[str]) -> pl.DataFrame:
    valid = tables["person_days"].filter("valid").select("wearer", *measures)
    return valid.group_by("wearer", maintain_order=True).mean()


def _largest(means: pl.DataFrame, measures: pl.DataFrame) -> list[tuple[str, str | None]]:
    labelled = measures.select("measure", "label").rows()
    totals = {measure: round(float(means[measure].sum()), 6) for measure, _ in labelled}
    in_order = sorted((one for one in labelled if totals[one[0]]), key=lambda one: -totals[one[0]])
    return in_order[:_MOST_LABELS]


def _shown_measures(tables: Tables, provenance: dict[str, Any]) -> list[Row]:
    measures = tables["measures"].filter("compared", pl.col("unit") != "bouts")
    units = dict(measures.select("measure", "unit").iter_rows())
    shown = [("minutes_worn", "", "Worn time")]
    for kind, title in _kinds(provenance).items():
        of_kind = measures.filter(kind=kind)
        largest = _largest(_wearers_means(tables, of_kind["measure"].to_list()), of_kind)
        shown += [(measure, title, words.label(label)) for measure, label in largest]
    shown += [(measure, "Company", name) for measure, name in _SOCIAL.items()]
    return [
        {"measure": measure, "heading": heading, "name": name, "unit": units[measure]}
        for measure, heading, name in shown
        if measure in units
    ]


def _title(row: Row) -> str:
    if row["by"] == "day_type":
        return "Weekends against weekdays"
    first, second = words.short(row["first"], 40), words.short(row["second"], 40)
    return f"{capitalised(row['by'].replace('_', ' '))}: {second} against {first}"


def _wearers(row: Row) -> str:
    first, second = row["wearers_first"], row["wearers_second"]
    if row["paired"]:
        return "1 wearer, with days of both" if first == 1 else f"{first:,} wearers, paired"
    return f"{second:,} against {words.count(first, 'wearer')}"


def _line(line: Row, among: list[Row]) -> Row:
    """In words, with where it is drawn from 0 to 100. Measures in one unit share a scale."""
    ends = ("difference", "low", "high")
    alike = [one for one in among if one["unit"] == line["unit"]]
    reach = max(abs(one[end] or 0) for one in alike for end in ends) or 1
    drawn = {end: round(50 + 46 * (line[end] or 0) / reach, 1) for end in ends}
    has_interval, unit = line["low"] is not None, line["unit"]
    interval = f"{_amount(line['low'], unit, '+')} to {_amount(line['high'], unit, '+')}"
    return {
        "heading": line["heading"],
        "name": line["name"],
        "wearers": "" if _wearers(line) == _wearers(among[0]) else _wearers(line),
        "first": _amount(line["mean_first"], unit) + _UNITS[unit][0],
        "second": _amount(line["mean_second"], unit) + _UNITS[unit][0],
        "difference": _amount(line["difference"], unit, "+") + _UNITS[unit][1],
        "interval": interval if has_interval else f"under {FEWEST_WEARERS} wearers",
        "drawn": drawn if has_interval else None,
    }


_UNITS = {"minutes": ("\xa0min", "\xa0min"), "share": ("%", "\xa0points"), "number": ("", "")}
"""After a mean, and after a difference."""


def _amount(value: float | None, unit: str, plus: str = "") -> str:
    value = (value or 0) * (100 if unit == "share" else 1)
    text = words.number(value, 0 if unit == "minutes" and abs(value) >= 10 else 1)
    return plus + text if round(value, 1) > 0 else text
