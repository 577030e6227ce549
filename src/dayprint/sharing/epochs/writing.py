"""Write all wearers' epochs into one file, a part at a time."""

from collections.abc import Iterator
from numbers import Integral
from pathlib import Path

import polars as pl

from dayprint import social
from dayprint.errors import InputError
from dayprint.fields import ACTIVITY, PLACE, SETTING, own
from dayprint.progress import Progress
from dayprint.schema import TIME, UTC_TIME, Column, Table
from dayprint.sharing.epochs.clock import epochs_of
from dayprint.sharing.epochs.states import find_states
from dayprint.sharing.outside import new_file, new_folder
from dayprint.stages.analyse import (
    locations,
    read_analysed_timeline,
    refresh,
    seen_in,
)
from dayprint.stages.publish import write_csv, write_parquet
from dayprint.store import Store, Wearer

_AN_HOUR = 3600
_KINDS = (ACTIVITY, PLACE, SETTING)

EPOCHS = Table(
    "Each epoch of each day that has photos. Only `dayprint epochs` writes it.",
    {
        "wearer": Column(pl.String, "The wearer's name in the study."),
        "day": Column(pl.Date, "The wearer's day in which time use counts it."),
        "time": Column(TIME, "When it starts, on the wearer's clock."),
        "time_utc": Column(UTC_TIME, "`time` in UTC, where the zone is known."),
        "worn": Column(pl.Boolean, "Whether it counts as worn. If not, it has no labels."),
        "seconds": Column(pl.Float64, "The worn time in it, exactly."),
        **{one.name: Column(pl.String, f"The {one.name}, as in `time_use`.") for one in _KINDS},
        "in_company": Column(pl.Boolean, "Empty where company could not be seen."),
        "people": Column(pl.Int32, "Known companions: 0 alone, and empty if that is not known."),
    },
    others="Each label field of the study's own.",
)


def write_epochs(
    store: Store, out: Path, wearer: str | None, seconds: int, split: bool, progress: Progress
) -> Path:
    """Give the file's path. An `out` that is not named like a table is a folder to put it in."""
    is_whole = isinstance(seconds, Integral) and not isinstance(seconds, bool)
    if not (is_whole and seconds > 0 and _AN_HOUR % seconds == 0):
        raise InputError(
            f"An epoch's seconds must divide an hour, as 1, 5, 30 and 60 do, not {seconds!r}."
        )
    parts = _parts(store, store.wearers.chosen(wearer), int(seconds), split, progress)
    if out.suffix and not out.expanduser().is_dir():
        write = {".csv": _write_csv, ".parquet": _write_parquet}.get(out.suffix.lower())
        if write is None:
            raise InputError(f"Epochs go into a .csv or a .parquet file, not {out.name}.")
        with new_file(out, store) as (path, final):
            write(parts, path)
        return final
    with new_folder(out, store) as (folder, final):
        _write_csv(parts, folder / "epochs.csv")
    return final / "epochs.csv"


def _parts(
    store: Store, wearers: list[Wearer], seconds: int, split: bool, progress: Progress
) -> Iterator[pl.DataFrame]:
    """The first is empty, so that there always is one."""
    settings, fields = store.state.settings, own(store.state.fields)
    table = EPOCHS.with_columns({one.name: Column(one.dtype, one.about) for one in fields})
    yield table.conform()
    refresh(store, progress)
    progress.begin("Writing epochs", len(wearers))
    for wearer, place in zip(wearers, locations(store, wearers), strict=True):
        timeline = read_analysed_timeline(place)
        if timeline.height:
            seen = seen_in(store, wearer, timeline)
            company = social.time_by_company(timeline, seen.faces, seen.people, settings.social)
            for rows in epochs_of(
                timeline,
                find_states(timeline, company, (*_KINDS, *fields)),
                seconds=seconds,
                split=split,
                zone=wearer.clock.zone,
                day_start_hour=settings.days.day_start_hour,
            ):
                rows = rows.with_columns(wearer=pl.lit(wearer.name)).select(*table.columns)
                yield table.conform(rows)
        progress.advance()


def _write_csv(parts: Iterator[pl.DataFrame], path: Path) -> None:
    with path.open("wb") as file:
        for number, part in enumerate(parts):
            write_csv(part, file, header=number == 0)


def _write_parquet(parts: Iterator[pl.DataFrame], path: Path) -> None:
    pieces = []
    for number, part in enumerate(parts):
        pieces.append(path.with_name(f"part-{number}"))
        write_parquet(part, pieces[-1])
    try:
        pl.scan_parquet(pieces, glob=False, hive_partitioning=False).sink_parquet(path)
    except pl.exceptions.PolarsError as error:  # So Polars reports a full disk.
        raise OSError(str(error)) from error
