"""What a run, or a dry run, says when it ends."""

import polars as pl

from dayprint.cli.console import say, show
from dayprint.stages.summaries import Preview, Summary
from dayprint.text import counted, some_of

_MOST_ROWS = 10


def show_summary(summary: Summary) -> None:
    say(f"{summary.added:,} new to the study, {summary.labelled:,} labelled.")
    _left_out(summary)
    wearers = summary.wearers
    _show_counts(wearers if wearers["held"].sum() else wearers.drop("held"), summary.source_kinds)
    say(f"Routines: {summary.method}.")
    if summary.face_models:
        say(f"Faces: {summary.face_models}.")
        if summary.face_models.endswith("basic"):
            say("It misses many faces. Measures that need people known across days are empty.")
    if wearers["held"].sum():
        say("Held photos await review: `dayprint serve --participant NAME`, then run again.")
    _too_few_days(wearers.filter(held=0), summary.days_for_routines)
    say(f"Report: {summary.report}\nTables: {summary.report.with_name('tables')}")


def show_preview(preview: Preview, *, quick: bool) -> None:
    say(f"Dry run: {preview.added:,} would be new to the study. Nothing was stored or dropped.")
    _show_counts(preview.cameras, preview.source_kinds)
    _left_out(preview)
    if preview.to_label:
        run = "Without --quick, a run" if quick else "A run"
        said = f"{run} would give the image model {counted(preview.to_label, 'photo')}."
        if preview.unread:
            said += f" A quick run left {preview.unread:,} of them unread; --quick keeps them so."
        say(said)


def _show_counts(counts: pl.DataFrame, source_kinds: list[str]) -> None:
    names = ["photos" if kind == "file" else "rows" for kind in source_kinds]
    show(counts.rename({"photos": " or ".join(names)}))


def _too_few_days(wearers: pl.DataFrame, for_routines: int) -> None:
    if names := wearers.filter(valid_days=0)["wearer"].to_list():
        say(f"No valid day, and so no daily averages: {some_of(names)}.")
    if names := wearers.filter(pl.col("days") < for_routines, patterns=0)["wearer"].to_list():
        say(f"Under {for_routines} days, which is too few to find routines: {some_of(names)}.")


def _left_out(result: Summary | Preview) -> None:
    forgotten, skipped = result.forgotten, result.skipped
    if forgotten:
        say(f"Left out, as forgotten or in forgotten time: {forgotten:,}. See `dayprint closed`.")
    if skipped.is_empty():
        return
    what = " or ".join(kind if skipped.height == 1 else f"{kind}s" for kind in result.source_kinds)
    say(f"Skipped {skipped.height:,} {what}; a run lists all in skipped.csv:")
    reasons = (
        skipped.group_by("reason")
        .agg("file")
        .sort(pl.col("file").list.len(), "reason", descending=True)
    )
    for reason, files in reasons.head(_MOST_ROWS).iter_rows():
        more = f" and {len(files) - 3:,} more" if len(files) > 3 else ""
        say(f"  {', '.join(files[:3])}{more}: {reason}")
