"""Draw the study's random sample, or top it up.

There is one sample for all fields. A field that is asked later is asked of the photos that were
drawn already, so that no coder need look at more photos than the largest sample has.
"""

from pathlib import Path

import numpy as np
import polars as pl

from dayprint import fields, survey
from dayprint.errors import InputError
from dayprint.fields import ACTIVITY
from dayprint.progress import Progress
from dayprint.stages.analyse import timeline_columns
from dayprint.stages.publish import write_csv
from dayprint.store import Store, Wearer
from dayprint.timeline import worn_days

_NAMING = ("wearer", "photo", "time")
_NOT_TEXT = (".xlsx", ".xlsm", ".xls", ".ods", ".parquet")
"""A CSV file under such a name would not open."""


def usual_fields(store: Store) -> list[str]:
    """The activity, and each field that has a scheme of the study's own but no dictionary."""
    schemes = store.state.schemes
    asked = fields.names(one for one in store.state.fields if not one.coarsens)
    return [name for name in asked if name in (ACTIVITY.name, *schemes)]


def draw_sample(
    store: Store, size: int, names: list[str], seed: int | None, progress: Progress
) -> pl.DataFrame:
    """Ask each field of `size` more photos, and give the sheet of those; for 0, of all so far."""
    if size < 0 or (seed or 0) < 0:
        raise InputError("A sample's size and its seed cannot be negative.")
    each = [_worn_photos(store, wearer) for wearer in store.wearers.all()]
    if not any(part.height for part in each):
        raise InputError("The study has no labelled photo with worn time to draw from.")
    hours = store.state.settings.days.valid_hours
    if not any(worn_days(part, hours)["valid"].any() for part in each):
        progress.note(
            f"No day has the {hours:g} h of worn time that make it valid, so there will be no "
            "corrected minutes. To count shorter days: dayprint run --set valid_hours=N"
        )
    photos, asked = pl.concat(each), store.draws.questions().filter(pl.col("field").is_in(names))
    if size := min(size, photos.height):
        photos = _with_enough_drawn(store, photos, asked, size, names, seed)
        drawn = photos.drop_nulls("round").sort("turn")
        asked = pl.concat(
            _not_asked(drawn, asked, name).head(size).select("id", field=pl.lit(name))
            for name in names
        )
        store.draws.ask(asked)
    if asked.is_empty():
        raise InputError(
            "Every photo is in the sample already. A size of 0 writes its sheet again."
            if size
            else f"No sample has been drawn for {' or '.join(names)}."
        )
    sheet = photos.join(asked, "id", "semi").sort("round", "turn")
    return sheet.select(*_NAMING, *(pl.lit(None, pl.String).alias(name) for name in names))


def write_sheet(sheet: pl.DataFrame, path: Path) -> None:
    """Never over another file, which may hold a coder's work."""
    if path.suffix.lower() in _NOT_TEXT:
        raise InputError(f"The sheet is CSV, so call it {path.stem}.csv. Nothing was drawn.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600, exist_ok=False)
        write_csv(sheet, path)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Nothing was drawn. Give a new name."
        ) from None


def _worn_photos(store: Store, wearer: Wearer) -> pl.DataFrame:
    """In order, with what is stored of their chances."""
    photos = timeline_columns(store, wearer, "id", "photo", "day", "time", "seconds")
    worn = photos.filter(pl.col("seconds") > 0).with_columns(wearer=pl.lit(wearer.name))
    return worn.join(store.draws.drawable(wearer), "id", "left", maintain_order="left")


def _not_asked(drawn: pl.DataFrame, asked: pl.DataFrame, name: str) -> pl.DataFrame:
    return drawn.join(asked.filter(field=name), "id", "anti", maintain_order="left")


def _with_enough_drawn(
    store: Store,
    photos: pl.DataFrame,
    asked: pl.DataFrame,
    size: int,
    names: list[str],
    seed: int | None,
) -> pl.DataFrame:
    drawn = photos.drop_nulls("round")
    spare = min(_not_asked(drawn, asked, name).height for name in names)
    missing = size if photos["first_round"].has_nulls() else size - spare
    if missing <= 0 or drawn.height == photos.height:
        return photos
    return _with_another_round(store, photos, missing, seed)


def _with_another_round(
    store: Store, photos: pl.DataFrame, size: int, seed: int | None
) -> pl.DataFrame:
    rates = store.state.draw_rates
    random = np.random.default_rng(None if seed is None else [seed, len(rates)])
    # What has left the study for now misses this round, so its stored chance would be untrue.
    store.draws.keep_only(photos["id"])
    new = photos.filter(pl.col("first_round").is_null())
    new = new.select("id", first_round=len(rates), size="seconds")
    store.draws.admit(new)
    photos = photos.update(new, on="id")

    left = photos.filter(pl.col("round").is_null())
    sizes = left["size"].to_numpy()
    so_far = survey.chances(sizes, left["first_round"].to_numpy(), rates)
    places, rate = survey.draw_round(sizes, so_far, size, random)
    drawn = left[places].select("id", round=len(rates), turn=random.random(len(places)))
    store.draws.add(drawn)
    store.state.draw_rates = [*rates, rate]
    return photos.update(drawn, on="id")
