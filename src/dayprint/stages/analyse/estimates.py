"""Corrected minutes, from the analysed timelines and the answers as they are now.

They are never cached with a wearer's results, so an answer makes nothing be analysed again.
"""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from dayprint import sources, survey
from dayprint.fields import is_not_observed
from dayprint.schema import Tables
from dayprint.stages.analyse.cache import read_table, read_worn_photos
from dayprint.stages.analyse.design import design_of_days
from dayprint.store import Store, Wearer


def estimate_tables(store: Store, wearers: list[Wearer], places: list[Path]) -> Tables:
    """`estimates` and `samples`, of these wearers, whose results lie in `places`."""
    tables = {name: [table.conform()] for name, table in survey.TABLES.items()}
    asked, answers = store.draws.questions(), store.draws.answers()
    in_sample = {*asked["field"], *answers["field"]}
    kinds = [one.name for one in store.state.fields if one.name in in_sample]
    if kinds and wearers:
        photos = _worn_photos(store, wearers, places, kinds)
        groups = list(_groups_of_days(store, places))
    for kind in kinds if wearers else []:
        ours, theirs = _of_one_kind(store, photos, answers, kind)
        codes = survey.verdicts(theirs)
        for by, group, days in groups:
            within = ours.join(days, ["wearer", "day"], "semi", maintain_order="left")
            rows = survey.estimate_minutes(within, codes, days.height).with_columns(
                group=pl.lit(group), by=pl.lit(by), kind=pl.lit(kind), days=days.height
            )
            # Time in which coders saw nothing is taken from the labels, and is no label itself.
            rows = rows.filter(~_is_unseen(rows["label"]))
            tables["estimates"].append(survey.ESTIMATES.conform(rows))
        drawn = ours.drop_nulls("round")
        row = survey.describe_sample(drawn, theirs) | {
            "kind": kind,
            "drawn": drawn.filter(
                pl.col("is_coded") | pl.col("id").is_in(asked.filter(field=kind)["id"].implode())
            ).height,
            "not_observed": codes.filter(_is_unseen(codes["label"]))["id"].n_unique(),
            "cross_fitted": ours["is_cross_fitted"].any(),
        }
        tables["samples"].append(survey.SAMPLES.conform(pl.DataFrame([row])))
    return {name: pl.concat(parts) for name, parts in tables.items()}


def study_spelling(in_study: pl.Series, given: pl.Series, field: str) -> dict[str, str]:
    """One spelling for each of these labels: that of the study, where it has the label."""
    ours = in_study.drop_nulls().unique().sort()
    common = sources.unify_labels([*ours, *given.drop_nulls().unique()], field)
    preferred = {common[label]: label for label in ours}
    return {label: preferred.get(shared, shared) for label, shared in common.items()}


def _worn_photos(
    store: Store, wearers: list[Wearer], places: list[Path], kinds: list[str]
) -> pl.DataFrame:
    """By wearer and time, with their chances, and `first_<kind>` and `fitted_<kind>` labels."""
    each = []
    for wearer, place in zip(wearers, places, strict=True):
        photos = read_worn_photos(place, [f"first_{kind}" for kind in kinds])
        photos = photos.join(store.draws.drawable(wearer), "id", "left", maintain_order="left")
        for kind in kinds:
            fitted = store.schemes.cross_fitted(wearer, kind).select(
                "id", pl.struct("label").alias(f"fitted_{kind}")
            )
            photos = photos.join(fitted, "id", "left", maintain_order="left")
        each.append(photos.with_columns(wearer=pl.lit(wearer.name)))
    return pl.concat(each)


def _of_one_kind(
    store: Store, photos: pl.DataFrame, answers: pl.DataFrame, kind: str
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The photos and their answers, as `dayprint.survey` wants them."""
    fitted, model = pl.col(f"fitted_{kind}"), pl.col(f"first_{kind}")
    photos = photos.with_columns(
        model=model,
        predicted=pl.when(fitted.is_null()).then(model).otherwise(fitted.struct.field("label")),
        is_cross_fitted=fitted.is_not_null(),
    )
    answers = answers.filter(field=kind).join(photos, "id", "semi")
    given = pl.concat([answers["label"], photos["predicted"].unique()])
    spelling = study_spelling(photos["model"], given, kind)
    photos = photos.with_columns(pl.col("model", "predicted").replace(spelling))
    photos = survey.with_chances(photos, answers["id"], store.state.draw_rates)
    return photos, answers.with_columns(pl.col("label").replace(spelling))


def _groups_of_days(
    store: Store, places: list[Path]
) -> Iterator[tuple[str | None, str | None, pl.DataFrame]]:
    """All valid days, and then those with each value of each design column."""
    days, worn = (read_table(places, name, store.state.fields) for name in ("days", "worn"))
    valid = days.filter("valid", pl.col("minutes_worn") > 0)
    if valid.is_empty():
        return
    yield None, None, valid
    design = design_of_days(store, valid, worn)
    for by in store.state.settings.compare.columns:
        for (group,), theirs in design.drop_nulls(by).sort(by).group_by(by, maintain_order=True):
            yield by, str(group), theirs


def _is_unseen(labels: pl.Series) -> pl.Series:
    return pl.Series([is_not_observed(label) for label in labels], dtype=pl.Boolean)
