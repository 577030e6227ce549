"""A wearer's time as a succession of states, and the one state that stands for each epoch.

Times are whole microseconds of the timeline's `instant`. A state is a row of labels and company.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import polars as pl

from dayprint.fields import Fields
from dayprint.routines import timed_label

SECOND = 1_000_000
SLIVER = 1000
"""Anything shorter is left over from rounding the halves of a gap."""


@dataclass(frozen=True)
class Succession:
    states: pl.DataFrame
    """Each `state` by its number, with its `day`, labels, `in_company` and `people`."""
    changes: pl.DataFrame
    """The `state` that holds from each `since` to the next; null where nothing was observed."""


def find_states(timeline: pl.DataFrame, company: pl.DataFrame, fields: Fields) -> Succession:
    """`company` is the timeline's `time_by_company`."""
    labels = [timed_label(field).alias(field.name) for field in fields]
    worn = _joined_up(
        timeline.filter(pl.col("seconds") > 0).select("since", "until", "day", *labels)
    )
    company = _joined_up(company)
    times = pl.concat([worn["since"], worn["until"], company["since"], company["until"]])
    edges = times.unique().sort().to_frame("since")
    changes = pl.concat([edges, _at(edges, worn), _at(edges, company)], how="horizontal")
    columns = changes.columns[1:]
    states = changes.drop_nulls("day").select(columns).unique(maintain_order=True)
    states = states.with_row_index("state")
    numbered = changes.join(states, columns, "left", nulls_equal=True, maintain_order="left")
    return Succession(states, numbered.select("since", "state"))


def cut_mixed_epochs(changes: pl.DataFrame, length: int, origin: int) -> pl.DataFrame:
    """The parts of each epoch that has a change: its `instant`, and their `since`, `span`, `state`.

    Epochs begin at `origin`, and at each multiple of `length` from it.
    """
    since = pl.col("since")
    epoch = since - (since - origin) % length
    begins = changes.filter(since != epoch).select(epoch.unique()).to_series()
    edges = pl.concat([changes["since"], begins, begins + length]).unique().sort()
    return (
        edges.to_frame("since")
        .with_columns(instant=epoch, span=since.shift(-1) - since)
        .filter(pl.col("instant").is_in(begins.implode()), pl.col("span") >= SLIVER)
        .join_asof(changes, on="since")
    )


def choose_states(parts: pl.DataFrame, states: pl.DataFrame, length: int) -> pl.DataFrame:
    """For the `instant` of each epoch in `parts`: one of its states, and its worn time as `span`.

    The longest would do, if short spells did not always lose. So what a label loses in one epoch
    is owed to it, and counts in its next. A day's epochs then add up to its time use.
    """
    accounts: dict[int | None, list[int]] = {None: []}
    numbers: dict[tuple[object, ...], int] = {}
    for state, day, *values in states.iter_rows():
        keys = [(day, "worn"), *((day, *pair) for pair in enumerate(values) if pair[1] is not None)]
        accounts[state] = [numbers.setdefault(key, len(numbers)) for key in keys]
    owed: dict[int, int] = defaultdict(int)

    def claim(part: tuple[int, int | None, int]) -> float:
        """How much nearer the truth its labels come with the whole epoch."""
        return sum(owed[account] - length / 2 for account in accounts[part[1]])

    chosen = []
    for _, group in groupby(parts.select("instant", "state", "span").iter_rows(), itemgetter(0)):
        within = list(group)
        for _, state, span in within:
            for account in accounts[state]:
                owed[account] += span
        _, winner, _ = max(within, key=claim)
        for account in accounts[winner]:
            owed[account] -= length
        chosen.append(winner)
    worn = pl.col("span").filter(pl.col("state").is_not_null()).sum()
    epochs = parts.group_by("instant", maintain_order=True).agg(worn)
    return epochs.with_columns(state=pl.Series(chosen, dtype=pl.UInt32), since="instant")


def _joined_up(spans: pl.DataFrame) -> pl.DataFrame:
    """One row for those that follow on from each other and say the same."""
    spans = spans.with_columns(pl.col("since", "until").cast(pl.Int64))
    said = pl.struct(pl.exclude("since", "until"))
    follows_on = pl.col("since") - pl.col("until").shift() < SLIVER
    is_first = ~(follows_on & said.eq_missing(said.shift())).fill_null(False)
    ends = spans.filter(is_first.shift(-1, fill_value=True))["until"]
    return spans.filter(is_first).with_columns(ends)


def _at(edges: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """What `spans` say at each of the `edges`."""
    is_inside = pl.col("since") < pl.col("until")
    return edges.join_asof(spans.sort("since"), on="since").select(
        pl.when(is_inside).then(pl.exclude("since", "until")).name.keep()
    )
