"""From what a simulated wearer did to the labels that an imperfect model would give its photos."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.vocabulary import ACTIVITIES, OBJECTS, PLACE_OF, SCENES

# Like the defaults of `Camera`, these are invented, not measured.
_INTERVAL_FACTORS = (0.7, 1.3)
"""The least and the most that one interval is of the mean."""
_MINUTES_OFF = (20, 120)
_OBJECT_IN_VIEW = 0.8
"""The chance that one of an episode's objects is in a photo; the model may then miss it."""
_IMAGINED_PER_ERROR = 0.5
"""Times the error rate, the chance that a photo gets an object which is not there."""
_PERSON_IN_VIEW = 0.35


@dataclass(frozen=True)
class Camera:
    interval: float = 30.0
    """Mean seconds between photos."""
    error: float = 0.4
    """The mean share of wrong scenes and activities, and of objects missed."""
    steadiness: float = 4.0
    """Each episode draws its own error rate from a beta distribution of this concentration.
    The lower it is, the more episodes are mislabelled almost throughout."""
    repeated: float = 0.8
    """The share of an episode's wrong labels that are one and the same wrong label."""
    gaps_per_day: float = 1.0
    """How often the camera is off, for 20 to 120 minutes."""


def photograph(episodes: pl.DataFrame, camera: Camera, rng: np.random.Generator) -> pl.DataFrame:
    """Labelled photos of `episodes`, whose `start` and `end` count seconds from day 0."""
    start, end = episodes["start"].to_numpy(), episodes["end"].to_numpy()
    count = int((end[-1] - start[0]) / camera.interval)
    second = start[0] + np.cumsum(camera.interval * rng.uniform(*_INTERVAL_FACTORS, count))
    episode = np.searchsorted(start, second, side="right") - 1
    worn = second < end[episode]
    for off in rng.choice(second[worn], rng.poisson(camera.gaps_per_day * end[-1] / 86400)):
        on_again = off + 60 * rng.uniform(*_MINUTES_OFF)
        first, stop = np.searchsorted(second, [off, on_again])
        worn[first:stop] = False
    second, episode = second[worn], episode[worn]

    def error_rates() -> NDArray[np.float64]:
        if not camera.error:
            return np.zeros(len(episode))
        shape = camera.steadiness * np.array([camera.error, 1 - camera.error])
        return np.asarray(rng.beta(shape[0], shape[1], episodes.height)[episode])

    def mislabel(truth: pl.Series, mistakes: pl.Series, names: list[str]) -> pl.Series:
        wrong = pl.Series(rng.random(len(episode)) < error_rates())
        repeats = pl.Series(rng.random(len(episode)) < camera.repeated)
        stray = pl.Series(names).gather(rng.integers(len(names), size=len(episode)))
        return truth.gather(episode).zip_with(
            ~wrong, mistakes.gather(episode).zip_with(repeats, stray)
        )

    def pick(names: list[str]) -> pl.Series:
        return pl.Series(names).gather(rng.integers(len(names), size=episodes.height))

    def glimpse(lists: pl.Series, chance: NDArray[np.float64]) -> pl.Series:
        """Show each item of an episode's list in some of its photos."""
        photos = pl.DataFrame({"item": lists.gather(episode), "chance": chance}).with_row_index()
        items = photos.explode("item", empty_as_null=True)
        seen = pl.col("item").filter("seen").drop_nulls()
        items = items.with_columns(seen=pl.col("chance") > pl.Series(rng.random(items.height)))
        return items.group_by("index", maintain_order=True).agg(seen)["item"]

    imagined = pl.select(pl.concat_list(pick(list(OBJECTS)), pick(list(OBJECTS)))).to_series()
    scene = mislabel(episodes["scene"], _lookalikes(episodes["scene"], rng), list(SCENES))
    activity = mislabel(episodes["activity"], pick(list(ACTIVITIES)), list(ACTIVITIES))
    noticed = glimpse(episodes["objects"], _OBJECT_IN_VIEW * (1 - error_rates()))
    objects = noticed.list.set_union(glimpse(imagined, _IMAGINED_PER_ERROR * error_rates()))
    return pl.DataFrame(
        {
            "second": second.astype(np.int64),
            "scene": scene,
            "activity": activity,
            "objects": objects,
            "people": glimpse(episodes["people"], np.full(len(episode), _PERSON_IN_VIEW)),
            "habit": episodes["habit"].gather(episode),
        }
    )


def _lookalikes(scenes: pl.Series, rng: np.random.Generator) -> pl.Series:
    """A wrong scene for each scene: half from the same coarse place, half from anywhere."""
    near = {true: [s for s in SCENES if PLACE_OF[s] == PLACE_OF[true]] for true in set(scenes)}
    pools = [near[true] if rng.random() < 0.5 else SCENES for true in scenes]
    return pl.Series([pool[rng.integers(len(pool))] for pool in pools])
