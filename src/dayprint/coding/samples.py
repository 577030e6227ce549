"""Find the photos that people coded: in a table of theirs, as coders, or by correcting them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint import survey
from dayprint.coding.laying import TableHints, lay_codes
from dayprint.errors import InputError
from dayprint.fields import Field
from dayprint.stages.analyse.estimates import study_spelling, with_predictions
from dayprint.stages.analyse.meals import seen_in, with_meals_named
from dayprint.stages.read import read_timeline
from dayprint.stages.read.meanings import with_coarse_answers
from dayprint.store import SETTLED, Store, Wearer, Which
from dayprint.text import counted, folded
from dayprint.timeline import worn_days


@dataclass(frozen=True)
class Sample:
    photos: pl.DataFrame
    """Those of `_photos` that have a code."""
    codes: pl.DataFrame
    """Each `id`, its `coded` label, and the `share` of coders who gave that."""
    answers: pl.DataFrame
    """What each coder said, if the codes are theirs."""
    minutes_a_day: float
    """Worn by these photos' wearers, on the average valid day."""
    note: str
    """What the figures must be read with."""
    unmatched: int = 0

    @property
    def seen(self) -> pl.DataFrame:
        """Photos with codes. Where nothing was seen, there is no label to agree with or learn."""
        codes = self.codes.filter(~survey.is_unseen(self.codes["coded"]))
        return self.photos.join(codes, "id", maintain_order="left_right")


def coded_sample(
    store: Store,
    path: Path | None,
    field: Field,
    hints: TableHints,
    coders: Sequence[str] = (),
    *,
    with_corrections: bool = False,
) -> Sample:
    """Without a `path`, the answers of these `coders` or of all, or else the corrections.

    `with_corrections` takes the answers of all, and the corrections of other photos too.
    """
    if path and coders:
        raise InputError("Give either a table or coders. `codes import` makes a table a coder's.")
    wearers, notes, unmatched = store.wearers.chosen(hints.wearer), [], 0
    answers = _answers(store, wearers, field, coders)
    if path:
        laid = lay_codes(store, path, (field,), hints)
        notes, unmatched = laid.notes(path.name), len(laid.misses)
        answers = laid.codes.select(
            "id", "wearer", label=field.name, coder=pl.lit(path.name), is_settled=False
        )
    takes_corrections = not (path or coders) and (with_corrections or answers.is_empty())
    if not takes_corrections:
        wearers = [one for one in store.wearers.all() if one.name in answers["wearer"]]
    each = [_photos(store, one, field, answers["id"], takes_corrections) for one in wearers]
    if not any(photos.height for photos, _ in each):
        raise InputError(_nothing_coded(path, field, coders))
    photos, days = (pl.concat(parts) for parts in zip(*each, strict=True))

    given = pl.concat([answers["label"], photos["corrected"]])
    spelling = study_spelling(photos["model"], given, field.name)
    photos = photos.with_columns(pl.col("model", "corrected").replace(spelling))
    answers = answers.with_columns(pl.col("label").replace(spelling))
    corrected = photos.join(answers, "id", "anti").select("id", label="corrected", share=1.0)
    codes = pl.concat([survey.verdicts(answers), corrected]).rename({"label": "coded"})
    if corrected.height:
        notes.append("Corrections mostly mark mistakes, so this understates agreement.")
    if left_out := answers.join(photos, "id", "anti")["id"].n_unique():
        notes.append(f"Left out, as unusable: {counted(left_out, 'coded photo')}.")
    days = days.filter(pl.col("valid") == pl.col("valid").any())
    minutes = days.select(pl.col("minutes_worn").mean()).item()
    return Sample(_weighted(store, photos), codes, answers, minutes, " ".join(notes), unmatched)


def _answers(
    store: Store, wearers: list[Wearer], field: Field, coders: Sequence[str]
) -> pl.DataFrame:
    each = [store.answers.of(one).with_columns(wearer=pl.lit(one.name)) for one in wearers]
    if not each:
        raise InputError("The study has no wearer yet.")
    answers = with_coarse_answers(pl.concat(each), store.state.fields).filter(field=field.name)
    known = {folded(name): name for name in store.answers.coders()}
    if unknown := [name for name in coders if folded(name) not in known]:
        others = f"The coders are {', '.join(known.values())}." if known else "There is none yet."
        raise InputError(f"No coder is called {unknown[0]!r}. {others}")
    if coders:
        answers = answers.filter(pl.col("coder").is_in([known[folded(name)] for name in coders]))
    return answers.with_columns(is_settled=pl.col("coder") == SETTLED)


def _photos(
    store: Store, wearer: Wearer, field: Field, ids: pl.Series, with_corrected: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The usable photos among these, with their uncorrected `model` label; and the worn days."""
    timeline, corrected = read_timeline(store, wearer), pl.col(f"corrected_{field.name}")
    embedded = store.photos.read(wearer, Which.EMBEDDED, "id")["id"]
    is_coded = pl.col("id").is_in(ids.implode()) | (corrected.is_not_null() & with_corrected)
    seen, settings = seen_in(store, wearer, timeline), store.state.settings.social
    coded = with_meals_named(timeline, seen, settings, store.state.fields)
    coded = coded.filter("usable", is_coded)
    photos = with_predictions(store, wearer, coded, field).with_columns(
        model="predicted",
        corrected=coded.select(corrected).to_series(),
        is_embedded=pl.col("id").is_in(embedded.implode()),
    )
    return photos, worn_days(timeline, store.state.settings.days.valid_hours)


def _weighted(store: Store, photos: pl.DataFrame) -> pl.DataFrame:
    """Add the `weight` of worn time that each stands for. A drawn photo stands for others too."""
    if photos["round"].has_nulls():
        return photos.with_columns(weight="seconds")
    chance = survey.with_chances(photos, photos["id"], store.state.draw_rates)["chance"]
    return photos.with_columns(weight=pl.col("seconds") / chance)


def _nothing_coded(path: Path | None, field: Field, coders: Sequence[str]) -> str:
    lacking = f"no labelled photo with a coded {field.name}."
    if path:
        return f"{path.name} matches {lacking}"
    return f"These coders' answers cover {lacking}" if coders else f"Corrections cover {lacking}"
