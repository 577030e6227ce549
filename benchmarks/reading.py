"""How right the reading of a day is, beside that of each photo alone.

python -m benchmarks.reading [--cache FOLDER] [PRECISION ...]
"""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

from dayprint.pictures import decode
from dayprint.reading import Tuning, alone_or_together, find_events, read_day
from dayprint.social import SocialSettings, in_company
from dayprint.social.together.occasions import LIKELY
from dayprint.timeline import build_timeline
from dayprint.vision import labels, quality
from dayprint.vision.encoder import PRECISIONS, ImageEncoder, shrink
from dayprint.vision.evidence import likeness, weigh
from dayprint.vision.runtime import cores
from dayprint.vision.weights import ModelFiles
from dayprint.vocabulary import ACTIVITIES

START = datetime(2026, 3, 2, 5)
GRID = [Tuning(*numbers) for numbers in product((4, 10, 25), (0.5, 0.9, 1.5), (0, 1.5, 3), (0, 2))]
ACTIVITY_RIGHT = pl.col("activities").list.contains(pl.col("activity"))
AT_WORK = pl.col("activities").list.contains("working")
PLACE_RIGHT = pl.col("places").list.contains(pl.col("place"))


@dataclass(frozen=True)
class Stream:
    photos: pl.DataFrame
    """`time`, `episode`, `company`, and the `activities` and `places` that count as right."""
    embeddings: np.ndarray
    sketches: np.ndarray

    def __getitem__(self, rows):
        return Stream(self.photos[rows], self.embeddings[rows], self.sketches[rows])

    def timed(self, seconds):
        times = [START + timedelta(seconds=float(one)) for one in seconds]
        return replace(self, photos=self.photos.with_columns(time=pl.Series(times)))

    def rows_of_episodes(self):
        numbered = self.photos.with_row_index().drop_nulls("episode")
        return [rows["index"].to_numpy() for rows in numbered.partition_by("episode")]

    @property
    def seconds(self):
        return (self.photos["time"] - START).dt.total_seconds().to_numpy()


def look_at(paths, precision, cache=None):
    """Embeddings and sketches as a study stores them, and whether each photo is usable."""
    if cache and cache.exists():
        return np.load(cache).values()
    encode = ImageEncoder(ModelFiles(), precision)

    def view(path):
        square = shrink(decode(path).pixels)
        sketch = quality.sketch(square)
        return np.float16(encode(square)), sketch, not quality.why_unusable(square, sketch)

    with ThreadPoolExecutor(cores()) as pool:
        views = [np.array(column) for column in zip(*pool.map(view, paths), strict=True)]
    if cache:
        np.savez(cache, *views)
    return views


def load_stream(folder, precision, cache=None):
    """The usable photos of a folder with `episodes.csv`. Their names are their times."""
    paths = sorted(folder.glob("photos/*.jpg"))
    episodes = pl.read_csv(folder / "episodes.csv", infer_schema=False).with_row_index("episode")
    name = pl.col("name")
    photos = (
        pl.DataFrame({"name": [path.stem for path in paths]})
        .join_asof(episodes, left_on="name", right_on="first")
        .select(
            time=pl.lit(START.date()).dt.combine(name.str.to_time("%H%M%S")),
            company=pl.when(name <= pl.col("last")).then("company"),
            episode=pl.when(name <= pl.col("last")).then("episode"),
            activities=pl.when(name <= pl.col("last")).then(pl.col("activity").str.split("|")),
            places=pl.when(name <= pl.col("last")).then(pl.col("place").str.split("|")),
        )
    )
    embeddings, sketches, usable = look_at(
        paths, precision, cache and cache / f"{folder.name}-{precision}.npz"
    )
    return Stream(photos, embeddings, sketches)[np.flatnonzero(usable)]


def load_stills(folder, precision, cache=None):
    """Single photos, set an hour apart so that none helps another."""
    paths = sorted(folder.glob("*.jpg"))
    truth = dict(pl.read_csv(folder / "activities.csv").iter_rows())
    photos = pl.DataFrame({"activities": [truth.get(path.name) for path in paths]})
    photos = photos.with_columns(pl.col("activities").str.split("|"))
    embeddings, sketches, _ = look_at(
        paths, precision, cache and cache / f"{folder.name}-{precision}.npz"
    )
    return Stream(photos, embeddings, sketches).timed(np.arange(len(paths)) * 3600)


def read(stream, tuning=None, schemes=lambda embeddings: {}):
    """The whole reading, with no help from faces."""
    photos = build_timeline(stream.photos)
    days = []
    for day in photos.partition_by("day"):
        own = stream[day["id"].to_numpy()]
        evidence, own_labels = weigh(own.embeddings), schemes(own.embeddings)
        days.append(read_day(day, own.embeddings, own.sketches, evidence, own_labels, tuning))
    photos = photos.drop("activity", "scene", "place", "setting", "confidence").join(
        pl.concat(days), "id", maintain_order="left"
    )
    company = in_company(photos, None, None, SocialSettings())
    named = alone_or_together(pl.col("activity"), company)
    return find_events(photos.with_columns(activity=named))


def read_alone(stream):
    embeddings = stream.embeddings.astype(np.float32)
    alone = {k: pl.Series(labels.best_labels(k, embeddings)) for k in ("activity", "scene")}
    return build_timeline(stream.photos.with_columns(**alone))


def rightness(photos):
    return photos.select(activities=ACTIVITY_RIGHT.mean(), places=PLACE_RIGHT.mean()).row(0)


def episodes_right(photos):
    """Of the episodes of five photos or more: those with a right majority, and all of them."""
    majorities = (
        photos.drop_nulls("episode")
        .group_by("episode")
        .agg(pl.len(), pl.first("activities"), pl.col("activity").mode().min())
        .filter(pl.col("len") >= 5)
    )
    return majorities.filter(ACTIVITY_RIGHT).height, majorities.height


def worst_minutes(photos):
    """The activity whose minutes are furthest off, and by what share of the scored time."""
    scored = photos.drop_nulls("activities")
    truth = pl.when(ACTIVITY_RIGHT).then("activity").otherwise(pl.col("activities").list.first())
    share = pl.col("seconds") / pl.col("seconds").sum()
    both = [scored.select("activity", off=share), scored.select(truth, off=-share)]
    errors = pl.concat(both).group_by("activity").agg(pl.sum("off").abs())
    return errors.sort("off", "activity").row(-1)


def spliced(stream):
    """Three minutes of each episode, set within each long episode of another activity."""
    gap = np.median(np.diff(stream.seconds))
    length, side = int(np.ceil(180 / gap)), int(np.ceil(300 / gap))
    episodes, activities = stream.rows_of_episodes(), stream.photos["activities"].to_list()
    for short, long in product(episodes, episodes):
        shared = set(activities[short[0]]) & set(activities[long[0]])
        if len(short) >= length and len(long) >= 2 * side and not shared:
            piece = short[(len(short) - length) // 2 :][:length]
            rows = np.concatenate([long[:side], piece, long[side : 2 * side]])
            yield stream[rows].timed(np.arange(len(rows)) * gap), slice(side, side + length)


def row(*cells):
    words = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(words), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def print_accuracy(streams_at):
    heading(
        "Stream", "Precision", "Reading", "Activities", "Places", "Episodes", "Minutes", "Changes"
    )
    for precision, streams in streams_at.items():
        for (name, stream), (how, reader) in product(
            streams.items(), {"photo": read_alone, "events": read}.items()
        ):
            photos = reader(stream)
            episodes = "{} of {}".format(*episodes_right(photos))
            minutes = "{1:.1%}, {0}".format(*worst_minutes(photos))
            changes = photos["activity"].rle_id().max()
            row(f"`{name}`", f"`{precision}`", how, *rightness(photos), episodes, minutes, changes)


def print_stills(stills_at):
    heading("Precision", "Reading", "All stills", "Those of work")
    for (precision, stills), (how, reader) in product(
        stills_at.items(), {"photo": read_alone, "events": read}.items()
    ):
        right = reader(stills).drop_nulls("activities").select(AT_WORK, right=ACTIVITY_RIGHT)
        parts = right["right"], right.filter("activities")["right"]
        row(f"`{precision}`", how, *(f"{part.sum()} of {len(part)}" for part in parts))


def print_held_out(streams):
    heading("Scored on", "Activities", "Places", "Chosen", "Activities over the grid", "Places")
    scores = {
        name: np.array([rightness(read(stream, tuning)) for tuning in GRID])
        for name, stream in streams.items()
    }
    for name, own in scores.items():
        best = (sum(scores.values()) - own).sum(axis=1).argmax()
        ranges = (
            f"{low:.2f} to {high:.2f}" for low, high in zip(own.min(0), own.max(0), strict=True)
        )
        row(f"`{name}`", *own[best], ", ".join(map(str, vars(GRID[best]).values())), *ranges)


def print_robustness(streams):
    heading("Stream", "Every 2nd photo", "Every 4th", "Backwards", "Three-minute episodes kept")
    for name, stream in streams.items():
        thinned = [
            np.mean([rightness(read(stream[first::step])) for first in range(step)], axis=0)
            for step in (2, 4)
        ]
        backwards = rightness(read(stream[::-1].timed(stream.seconds[-1] - stream.seconds[::-1])))
        kept = [rightness(read(day)[piece])[0] > 0.5 for day, piece in spliced(stream)]
        pairs = ("{:.2f}, {:.2f}".format(*pair) for pair in (*thinned, backwards))
        row(f"`{name}`", *pairs, f"{sum(kept)} of {len(kept)}")


def print_confidence(streams):
    """Over whole and thinned streams, since the whole ones alone make too few mistakes."""
    heading("Confidence", "Photos", "Activities", "Places")
    parts = [slice(first, None, step) for step in (1, 2, 4) for first in range(step)]
    photos = pl.concat(read(stream[part]) for stream in streams.values() for part in parts)
    photos = photos.drop_nulls("activities")
    for low, high in ((0, 0.25), (0.25, 0.5), (0.5, 0.75), (0.75, 1)):
        band = photos.filter(pl.col("confidence").is_between(low, high, "right"))
        row(f"{low} to {high}", band.height, *rightness(band))


def print_own_vocabulary(streams):
    """The prompts of the per-photo reading, given as if they were a study's own."""
    heading("Stream", "Each photo alone", "As events")

    def schemes(embeddings):
        return {"activity": (list(ACTIVITIES), likeness(embeddings, labels.embedded("activity")))}

    for name, stream in streams.items():
        readings = read_alone(stream), read(stream, schemes=schemes)
        row(f"`{name}`", *(rightness(photos)[0] for photos in readings))


def print_person_near(streams):
    heading("Stream", "Company", "Photos", "With a person near")
    for name, stream in streams.items():
        judged = read(stream).drop_nulls("company").group_by("company")
        for cells in (
            judged.agg(pl.len(), (pl.col("person_near") >= LIKELY).mean()).sort("company").rows()
        ):
            row(f"`{name}`", *cells)


def print_speed(stream, days=70, photos_a_day=1430):
    day = stream[np.arange(photos_a_day) % stream.photos.height].timed(np.arange(photos_a_day) * 30)
    photos = build_timeline(day.photos)
    began = time.process_time()
    for _ in range(days):
        read_day(photos, day.embeddings, day.sketches, weigh(day.embeddings))
    print(f"\n{days * photos_a_day:,} photos in {time.process_time() - began:.1f} CPU seconds")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("precisions", nargs="*", default=PRECISIONS)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the embeddings")
    options = parser.parse_args()
    data = Path(os.environ["DAYPRINT_TEST_DATA"])
    folders = [path.parent for path in sorted(data.glob("*/episodes.csv"))]
    streams_at = {
        precision: {one.name: load_stream(one, precision, options.cache) for one in folders}
        for precision in options.precisions
    }
    print_accuracy(streams_at)
    stills = data / "autographer-stills"
    print_stills({one: load_stills(stills, one, options.cache) for one in options.precisions})
    streams = streams_at[options.precisions[0]]
    print_held_out(streams)
    print_robustness(streams)
    print_confidence(streams)
    print_own_vocabulary(streams)
    print_person_near(streams)
    print_speed(streams[folders[0].name])


if __name__ == "__main__":
    main()
