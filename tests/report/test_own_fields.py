"""A field that a study adds is reported like dayprint's own."""

import polars as pl

from dayprint.report import render_report


def test_an_own_field_is_in_time_use_methods_and_cautions(analysed, diary, tables_of):
    study = analysed(diary(0, objects=["cup"]))
    tables = tables_of(study)
    tables["photos"] = tables["photos"].with_columns(
        posture=pl.lit("sitting"), posture_by=pl.lit("model")
    )
    tables["time_use"] = tables["days"].select(
        "wearer", "day", kind=pl.lit("posture"), label=pl.lit("sitting"), minutes=360.0
    )
    scheme = {"origin": "prompts", "labels": ["sitting", "standing"]}
    record = study.provenance() | {"fields": ["posture"], "schemes": {"posture": scheme}}
    page = render_report(tables, record, thumbnail=lambda _: None)
    said = [
        "<h4>Posture codes</h4>",
        "<h4>Objects in view</h4>",
        "The commonest posture was “sitting”, at 6\N{NO-BREAK SPACE}h.",
        "added its own codes for posture",
        "own 2 posture codes (zero-shot)",
        "Posture codes are a model",
    ]
    assert [words for words in said if words not in page] == []
