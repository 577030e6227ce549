"""From what a simulated wearer did to the labels that an imperfect model would give its photos."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.vocabulary import ACTIVITIES, OBJECTS, PLACE_OF, SCENES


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
    second = start[0] + np.cumsum(
        camera.interval * rng.uniform(0.7, 1.3, int((end[-1] - start[0]) / camera.interval))
    )
    episode = np.searchsorted(start, second, side="right") - 1
    worn = second < end[episode]
    for off in rng.choice(second[worn], rng.poisson(camera.gaps_per_day * end[-1] / 86400)):
        worn[slice(*np.searchsorted(second, [off, off + 60 * rng.uniform(20, 120)]))] = False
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
    activities = list(ACTIVITIES)
    return pl.DataFrame(
        {
            "second": second.astype(np.int64),
            "scene": mislabel(episodes["scene"], _lookalikes(episodes["scene"], rng), list(SCENES)),
            "activity": mislabel(episodes["activity"], pick(activities), activities),
            "objects": glimpse(episodes["objects"], 0.8 * (1 - error_rates())).list.set_union(
                glimpse(imagined, 0.5 * error_rates())
            ),
            "people": glimpse(episodes["people"], np.full(len(episode), 0.35)),
            "habit": episodes["habit"].gather(episode),
        }
    )


def _lookalikes(scenes: pl.Series, rng: np.random.Generator) -> pl.Series:
    """A wrong scene for each scene: half from the same coarse place, half from anywhere."""
    near = {true: [s for s in SCENES if PLACE_OF[s] == PLACE_OF[true]] for true in set(scenes)}
    pools = [near[true] if rng.random() < 0.5 else SCENES for true in scenes]
    return pl.Series([pool[rng.integers(len(pool))] for pool in pools])
