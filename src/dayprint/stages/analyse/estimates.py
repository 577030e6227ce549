"""Corrected minutes, from the analysed timelines and the answers as they are now.

They are never cached with a wearer's results, so an answer makes nothing be analysed again.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from dayprint import sources, survey
from dayprint.fields import Field
from dayprint.schema import Tables
from dayprint.stages.analyse.cache import read_analysed_timeline, read_table
from dayprint.stages.analyse.design import design_of_days
from dayprint.stages.read.meanings import coarse_codes, with_coarse_answers
from dayprint.store import Store, Wearer


def estimate_tables(store: Store, wearers: list[Wearer], places: list[Path]) -> Tables:
    """`estimates` and `samples`, of these wearers, whose results lie in `places`."""
    estimates, samples = [survey.ESTIMATES.conform()], [survey.SAMPLES.conform()]
    asked, answers = store.draws.questions(), store.draws.answers()
    answers = with_coarse_answers(answers, store.state.fields)
    in_sample = {*asked["field"], *answers["field"]} if wearers else set()
    fields = [one for one in store.state.fields if one.name in in_sample]
    groups = list(_groups_of_days(store, places)) if fields else []
    for field in fields:
        analysed = list(zip(wearers, places, strict=True))
        with store.side_by_side(partial(_worn_photos, field=field), analysed) as each:
            photos, theirs = _with_answers(store, pl.concat(each), answers, field)
        codes, kind = survey.verdicts(theirs), pl.lit(field.name)
        for by, group, days in groups:
            within = photos.join(days, ["wearer", "day"], "semi", maintain_order="left")
            rows = survey.estimate_minutes(within, codes, days.height)
            rows = rows.with_columns(group=pl.lit(group), by=pl.lit(by), kind=kind)
            estimates.append(survey.ESTIMATES.conform(rows))
        ids = asked.filter(pl.col("field").is_in([field.name, field.coarsens]))["id"]
        drawn = photos.filter(pl.col("id").is_in(ids.implode()) | pl.col("is_coded"))
        row = pl.DataFrame([survey.describe_sample(drawn, theirs)])
        samples.append(survey.SAMPLES.conform(row.with_columns(kind=kind)))
    return {"estimates": pl.concat(estimates), "samples": pl.concat(samples)}


def with_predictions(
    store: Store, wearer: Wearer, photos: pl.DataFrame, field: Field
) -> pl.DataFrame:
    """A timeline's photos as `dayprint.survey` wants them, with what is stored of their draw.

    `model` is the uncorrected label, and `predicted` one that owes nothing to the photo's codes.
    """
    fitted = store.schemes.cross_fitted(wearer, field.coarsens or field.name)
    labels = coarse_codes(field, fitted["label"]) if field.coarsens else fitted["label"]
    fitted = fitted.select("id", predicted=labels)
    is_cross_fitted = pl.col("id").is_in(fitted["id"].implode())
    model = photos[f"first_{field.name}"]
    if field.coarsens:
        model = model.fill_null(coarse_codes(field, photos[f"first_{field.coarsens}"]))
    return (
        photos.select("id", "day", "time", "seconds", model=model, wearer=pl.lit(wearer.name))
        .join(fitted, "id", "left", maintain_order="left")
        .with_columns(
            predicted=pl.when(is_cross_fitted).then("predicted").otherwise("model"),
            is_cross_fitted=is_cross_fitted,
        )
        .join(store.draws.drawable(wearer), "id", "left", maintain_order="left")
    )


def study_spelling(in_study: pl.Series, given: pl.Series, field: str) -> dict[str, str]:
    """One spelling for each of these labels: that of the study, where it has the label."""
    ours = in_study.drop_nulls().unique().sort()
    common = sources.unify_labels([*ours, *given.drop_nulls().unique()], field)
    preferred = {common[label]: label for label in ours}
    return {label: preferred.get(shared, shared) for label, shared in common.items()}


def _worn_photos(store: Store, analysed: tuple[Wearer, Path], field: Field) -> pl.DataFrame:
    wearer, place = analysed
    labels = [f"first_{name}" for name in (field.name, field.coarsens) if name]
    timeline = read_analysed_timeline(place, ["id", "day", "time", "seconds", *labels])
    return with_predictions(store, wearer, timeline.filter(pl.col("seconds") > 0), field)


def _with_answers(
    store: Store, photos: pl.DataFrame, answers: pl.DataFrame, field: Field
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The photos with their chances, and their answers, in one spelling."""
    answers = answers.filter(field=field.name).join(photos, "id", "semi")
    given = pl.concat([answers["label"], photos["predicted"].unique()])
    spelling = study_spelling(photos["model"], given, field.name)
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
