"""Show text, tables and progress. What users typed is never taken for markup or control codes."""

import re
import sys
import time
from types import TracebackType
from typing import Self

import polars as pl
from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dayprint.progress import Progress

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_LOG_SECONDS = 30


def say(text: str, *, aside: bool = False) -> None:
    print(_CONTROL.sub("?", text), file=sys.stderr if aside else sys.stdout, flush=True)


def show(frame: pl.DataFrame) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, dtype in frame.schema.items():
        heading = Text(_CONTROL.sub("?", name.replace("_", " ")))
        table.add_column(
            heading, justify="right" if dtype.is_numeric() else "left", overflow="fold"
        )
    plain = frame.with_columns(
        pl.col(pl.Float32, pl.Float64).round_sig_figs(3),
        pl.selectors.datetime().dt.to_string("%Y-%m-%d %H:%M:%S"),
    )
    for row in plain.cast(pl.String).fill_null("").iter_rows():
        table.add_row(*(Text(_CONTROL.sub("?", cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 400).print(table)


class ProgressBar(Progress):
    """A bar with the time left on a terminal; in a batch job's log, a line now and then."""

    def __init__(self) -> None:
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}"),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(),
            progress.TextColumn("left"),
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=2,
            speed_estimate_period=120,
            disable=not sys.stderr.isatty(),
        )
        self._logged = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self._clear()

    def note(self, message: str) -> None:
        say(message, aside=True)

    def begin(self, stage: str, total: int) -> None:
        self._clear()
        if total:
            self._bar.add_task(stage, total=total)
            self._bar.start()

    def advance(self, steps: int = 1) -> None:
        for task in self._bar.tasks:
            self._bar.advance(task.id, steps)
            if task.finished:
                self._clear()
            elif self._bar.disable and time.monotonic() - self._logged > _LOG_SECONDS:
                self._logged, left = time.monotonic(), (task.time_remaining or 0) / 60
                self.note(
                    f"{task.description}: {task.completed:,} of {task.total:,}, {left:.0f} min left"
                )

    def _clear(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
        for task_id in self._bar.task_ids:
            self._bar.remove_task(task_id)
