"""How much of the time with somebody is found to be company, and how much of the time without.

python -m benchmarks.company [--cache FOLDER] [--data FOLDER] [MODE ...]
"""

import argparse
import os
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from unittest import mock

import polars as pl

from benchmarks.reading import heading, row
from dayprint import Study
from dayprint.social import SocialSettings, describe_social, in_company
from dayprint.social.together import occasions, sittings
from dayprint.stages.analyse.meals import Seen, seen_in
from dayprint.stages.read import read_timeline
from dayprint.store import open_store

MODES = ("intel", "sface", "basic", "count")
GRID = [(sure, share) for sure in (0.7, 0.75, 0.8, 0.85) for share in (0.1, 0.2, 0.33)]


@dataclass(frozen=True)
class Day:
    photos: pl.DataFrame
    """The timeline, with each photo's `company` by `episodes.csv`."""
    seen: Seen
    settings: SocialSettings

    def without_events(self):
        return replace(self, photos=self.photos.drop("person_near"))

    def shares(self):
        """Of the photos marked `yes`, and of those marked `no`, the share in company."""
        found = in_company(self.photos, self.seen.faces, self.seen.people, self.settings)
        return [found.filter(self.photos["company"] == mark).mean() for mark in ("yes", "no")]

    def in_words(self):
        return ", ".join("–" if share is None else f"{share:.3f}" for share in self.shares())


def load(stream, mode, cache, grouping="tracks"):
    """Each mode has a study, begun as a copy of another's so that only the faces are redone."""
    folder = cache / f"{stream.name}-{mode}"
    if not folder.exists() and (other := next(cache.glob(f"{stream.name}-*"), None)):
        shutil.copytree(other, folder)
    source = {} if folder.exists() else {"source": stream / "photos", "date": "2026-03-02"}
    Study(folder).run(**source, faces=mode, settings={"grouping": grouping})
    with open_store(folder) as store:
        wearer = store.wearers.one(None)
        photos = read_timeline(store, wearer)
        seen, settings = seen_in(store, wearer, photos), store.state.settings.social
    episodes = pl.read_csv(stream / "episodes.csv", infer_schema=False)
    names = photos.select(name=pl.col("time").dt.strftime("%H%M%S"))
    marks = names.join_asof(episodes, left_on="name", right_on="first").select(
        company=pl.when(pl.col("name") <= pl.col("last")).then("company")
    )
    return Day(photos.hstack(marks), seen, settings)


def print_shares(days, papers):
    rules = "The paper's rule", "Faces alone", "With events"
    heading("Stream", "Faces", *rules, "People", "Minutes in company", "With no known face")
    for (name, mode), day in days.items():
        tables = describe_social(day.photos, day.seen.faces, day.seen.people)
        figures = tables["social_days"].select("people", "minutes_company", "minutes_unidentified")
        shares = papers[name, mode].in_words(), day.without_events().in_words(), day.in_words()
        rounded = ("" if figure is None else round(figure) for figure in figures.row(0))
        row(f"`{name}`", f"`{mode}`", *shares, *rounded)


def print_grid(days):
    """Each stream's worst mode, with other values of the two numbers that matter most."""
    names = sorted({name for name, _ in days})
    heading("`SURE`", "`LEAST_SHARE`", *(f"`{name}`" for name in names))
    for sure, share in GRID:
        with _tuned(sure, share):
            shares = [(name, *day.shares()) for (name, _), day in days.items()]
        worst = (
            pl.DataFrame(shares, {"name": str, "yes": float, "no": float}, orient="row")
            .group_by("name")
            .agg(pl.min("yes"), pl.max("no"))
            .sort("name")
        )
        cells = (f"{yes:.3f}, {'–' if no is None else f'{no:.3f}'}" for _, yes, no in worst.rows())
        row(str(sure), str(share), *cells)


def _tuned(sure, share):
    changed = {
        name: occasions.Occasion(*(sure if value == occasions.SURE else value for value in one))
        for name, one in occasions.OCCASIONS.items()
    }
    patches = ExitStack()
    patches.enter_context(mock.patch.multiple(occasions, SURE=sure, OCCASIONS=changed))
    patches.enter_context(mock.patch.object(sittings, "LEAST_SHARE", share))
    return patches


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("modes", nargs="*", default=MODES)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the studies")
    parser.add_argument("--data", type=Path, default=os.environ.get("DAYPRINT_TEST_DATA"))
    options = parser.parse_args()
    streams = [path.parent for path in sorted(options.data.glob("*/episodes.csv"))]
    days, papers = {}, {}
    with tempfile.TemporaryDirectory() as temporary:
        cache = options.cache or Path(temporary)
        for stream in streams:
            for mode in options.modes:
                papers[stream.name, mode] = load(stream, mode, cache, "paper")
                days[stream.name, mode] = load(stream, mode, cache)
    print_shares(days, papers)
    print_grid(days)


if __name__ == "__main__":
    main()
