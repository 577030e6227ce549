"""What a run, or a dry run, says when it ends."""

import polars as pl

from dayprint.cli.console import say, show
from dayprint.stages.summaries import Preview, Summary
from dayprint.text import counted

_MOST_ROWS = 10


def show_summary(summary: Summary) -> None:
    say(f"{summary.added:,} new to the study, {summary.labelled:,} labelled.")
    _left_out(summary.forgotten, summary.skipped)
    wearers = summary.wearers
    show(wearers if wearers["held"].sum() else wearers.drop("held"))
    say(f"Routines: {summary.method}.")
    if summary.face_models:
        say(f"Faces: {summary.face_models}.")
        if summary.face_models.endswith("basic"):
            say("It misses many faces. Measures that need people known across days are empty.")
    if wearers["held"].sum():
        say("Held photos await review: `dayprint serve --participant NAME`, then run again.")
    elif (wearers["valid_days"] < 3).any():
        say("Routines and daily averages need at least three valid days.")
    say(f"Report: {summary.report}\nTables: {summary.report.with_name('tables')}")


def show_preview(preview: Preview) -> None:
    say(f"Dry run: {preview.added:,} would be new to the study. Nothing was stored or dropped.")
    show(preview.cameras)
    _left_out(preview.forgotten, preview.skipped)


def _left_out(forgotten: int, skipped: pl.DataFrame) -> None:
    if forgotten:
        say(f"Left out, as forgotten or in forgotten time: {forgotten:,}. See `dayprint closed`.")
    if skipped.is_empty():
        return
    say(f"Skipped {counted(skipped.height, 'file')}; a run lists all in skipped.csv:")
    reasons = (
        skipped.group_by("reason")
        .agg("file")
        .sort(pl.col("file").list.len(), "reason", descending=True)
    )
    for reason, files in reasons.head(_MOST_ROWS).iter_rows():
        more = f" and {len(files) - 3:,} more" if len(files) > 3 else ""
        say(f"  {', '.join(files[:3])}{more}: {reason}")
