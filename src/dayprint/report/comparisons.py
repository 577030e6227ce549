"""The main rows of `comparisons`, as tables and figures."""

from typing import Any

import polars as pl

from dayprint.comparisons import FEWEST_WEARERS
from dayprint.report import words
from dayprint.report.figures import Drawing, Figures, style
from dayprint.report.figures.bars import Dot, draw_dots
from dayprint.report.plots import Axis, round_up
from dayprint.report.profiles import EVERYONE
from dayprint.report.results import Row
from dayprint.report.time_use_across import kinds_of
from dayprint.routines.words import capitalised
from dayprint.schema import Tables

_MOST_PAIRS = 6
"""Shown for one column, which is all those of four groups."""
_SOCIAL = {
    "minutes_company": "Time in company",
    "share_company": "Time in company",
    "minutes_alone": "Time alone",
    "people": "People met",
    "interactions": "Interactions",
}
_AFTER_A_MEAN = {"minutes": "\xa0min", "share": "%", "number": ""}
_AFTER_A_DIFFERENCE = _AFTER_A_MEAN | {"share": "\xa0points"}


def comparison_blocks(tables: Tables, provenance: dict[str, Any], figures: Figures) -> list[Row]:
    """One for each two values that are set against each other, with the measures that are shown.

    Those are chosen by how much time they fill, and never by how they came out.
    """
    unit = provenance["settings"]["compare_as"]
    shown = _shown_measures(tables, provenance, unit)
    pair = pl.struct("first", "second").rle_id().over("by")
    rows = tables["comparisons"].with_columns(pair=pair, pairs=(pair.max() + 1).over("by"))
    blocks = []
    for theirs in rows.filter(pl.col("pair") < _MOST_PAIRS).partition_by("by", "pair"):
        by_measure = {row["measure"]: row for row in theirs.iter_rows(named=True)}
        lines = [one | by_measure[one["measure"]] for one in shown if one["measure"] in by_measure]
        worn, certain = lines[0], [line for line in lines if line["low"] is not None]
        drawn = [line for line in certain if line["unit"] == unit]
        is_last_shown = worn["pair"] == _MOST_PAIRS - 1
        blocks.append(
            worn
            | {
                "title": _title(worn),
                "wearers": _wearers(worn),
                "lines": [_in_words(line, _wearers(worn)) for line in lines],
                "has_intervals": bool(certain),
                "drawing": _draw(drawn, figures) if drawn else None,
                "left_out": worn["pairs"] - _MOST_PAIRS if is_last_shown else 0,
            }
        )
    return blocks


def _shown_measures(tables: Tables, provenance: dict[str, Any], unit: str) -> list[Row]:
    units = dict(tables["measures"].filter("compared").select("measure", "unit").iter_rows())
    shown = [("minutes_worn", "", "Worn time")]
    for kind in kinds_of(tables, provenance, unit):
        shown += [(measure, kind.title, label) for measure, label in kind.largest.items()]
    social = _SOCIAL | ({"share_alone": "Time alone"} if unit == "share" else {})
    shown += [(measure, "Company", name) for measure, name in social.items()]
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


def _in_words(line: Row, usual_wearers: str) -> Row:
    unit = line["unit"]
    return line | {
        "wearers": "" if _wearers(line) == usual_wearers else _wearers(line),
        "first": _amount(line["mean_first"], unit) + _AFTER_A_MEAN[unit],
        "second": _amount(line["mean_second"], unit) + _AFTER_A_MEAN[unit],
        "difference": _difference(line["difference"], unit),
        "interval": _interval(line),
    }


def _draw(lines: list[Row], figures: Figures) -> Drawing:
    """`lines` have one unit, and intervals."""
    row, unit = lines[0], lines[0]["unit"]
    names = [line["name"] for line in lines]
    dots = [
        Dot(
            name if names.count(name) == 1 else f"{name} ({line['heading'].lower()})",
            line["difference"],
            _difference(line["difference"], unit),
            line["low"],
            line["high"],
            tip=_interval(line),
        )
        for name, line in zip(names, lines, strict=True)
    ]
    end = round_up(max(max(-line["low"], line["high"]) for line in lines))
    drawing = figures.begin(EVERYONE, _title(row), _title(row), style.NARROW)
    draw_dots(drawing, dots, Axis(-end, end), (_amount(-end, unit), _amount(end, unit, "+")))
    drawing.caption(_title(row))
    drawing.caption("Differences a day, with exploratory 95% intervals")
    return drawing


def _interval(line: Row) -> str:
    if line["low"] is None:
        return f"under {FEWEST_WEARERS} wearers"
    return " to ".join(_amount(line[end], line["unit"], "+") for end in ("low", "high"))


def _difference(value: float, unit: str) -> str:
    return _amount(value, unit, "+") + _AFTER_A_DIFFERENCE[unit]


def _amount(value: float, unit: str, plus: str = "") -> str:
    value *= 100 if unit == "share" else 1
    text = words.number(value, 0 if unit == "minutes" and abs(value) >= 10 else 1)
    return plus + text if round(value, 1) > 0 else text
