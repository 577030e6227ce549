"""One day's photos to the labels of their events."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import polars as pl
import scipy
from numpy.typing import NDArray

from dayprint.fields import ACTIVITY, PLACE, SCENE, SETTING, names
from dayprint.reading import scores
from dayprint.reading.chain import Floats, Ints, best_path
from dayprint.reading.steps import Steps
from dayprint.reading.tuning import Tuning
from dayprint.timeline import WEARING
from dayprint.vocabulary import PLACE_OF, SCENES, SETTING_OF
from dayprint.vocabulary.looks import OTHER
from dayprint.vocabulary.situations import ONLY_SCENE, SITUATIONS, Situation

Logits = tuple[Sequence[str], Floats]
"""A study's own labels, and for each photo a log-likelihood of each."""

SHOWS_SOMETHING = 0.4
"""Far from any photo with this much say, nothing is known but the setting."""
_GROWTH = 0.25
"""An event's photos share their mistakes, so confidence grows only with this power of its steps."""
_LABELS = dict.fromkeys(names([ACTIVITY, SCENE, PLACE, SETTING]), pl.String())
PLAIN = {f"read_{name}": name for name in names([ACTIVITY, SCENE, PLACE])}
"""Copies of these labels that no scheme replaces, by which company is judged."""
_SCHEMA = pl.Schema({**_LABELS, "confidence": pl.Float64()})


def read_day(
    photos: pl.DataFrame,
    embeddings: Floats,
    sketches: NDArray[np.uint8],
    evidence: pl.DataFrame,
    schemes: Mapping[str, Logits] | None = None,
    tuning: Tuning | None = None,
) -> pl.DataFrame:
    """Each photo's `id`, `activity`, `scene`, `place`, `setting`, `confidence` and `person_near`.

    `photos` are the timeline's usable rows that have pictures. The next three arguments have a row
    for each, `evidence` from `vision.evidence.weigh`. A scheme replaces the activity or the scene,
    or adds a column, and leaves those of `PLAIN` alone. Every meal is `together` until
    `alone_or_together` has had its turn.
    """
    schemes, tuning = schemes or {}, tuning or Tuning()
    seconds = photos["instant"].dt.epoch("ms").to_numpy() / 1000
    runs = [pl.DataFrame(schema={**_SCHEMA, **dict.fromkeys([*PLAIN, *schemes], pl.String())})]
    for run in _runs_of(photos.select(WEARING).to_series().to_numpy()):
        own = {field: (labels, fits[run]) for field, (labels, fits) in schemes.items()}
        steps = Steps(seconds[run])
        read = _read_run(steps, embeddings[run], sketches[run], evidence[run], own, tuning)
        runs.append(read[steps.of_photo])
    return pl.concat(runs).select(photos["id"], pl.all(), evidence["person_near"])


def _read_run(
    steps: Steps,
    embeddings: Floats,
    sketches: NDArray[np.uint8],
    evidence: pl.DataFrame,
    schemes: Mapping[str, Logits],
    tuning: Tuning,
) -> pl.DataFrame:
    """A row for each step."""
    say = evidence.select("say").to_numpy()
    changes = steps.change_odds(embeddings.astype(np.float32), tuning)
    fits = tuning.trust * steps.mean(scores.situation_scores(evidence))
    fits -= tuning.stillness * np.outer(steps.stillness(sketches), scores.MOVING)
    path = best_path(steps.weight * fits, scores.FIRST, scores.MOVES, changes)

    events = _runs_of(path)
    scenes = steps.mean(say * evidence[SCENE.name].to_numpy())
    rows = [_describe(path[event.start], fits[event], scenes[event]) for event in events]
    event_of_step = np.repeat(range(len(events)), [event.stop - event.start for event in events])
    known = pl.Series(steps.within_reach(say.ravel() >= SHOWS_SOMETHING))
    read = pl.DataFrame(rows, schema=_SCHEMA, orient="row")[event_of_step].with_columns(
        pl.when(known).then(pl.col(names([ACTIVITY, SCENE, PLACE]))).otherwise(pl.lit(OTHER)),
        pl.when(known).then("confidence").otherwise(0.0),
    )
    read = read.with_columns(**PLAIN)

    # A study's own labels change freely where the situation does, and elsewhere at a price.
    changes[[event.start for event in events]] = 0
    for field, (labels, logits) in schemes.items():
        fits = tuning.trust * steps.mean(
            say * scores.bounded_log(scipy.special.softmax(logits, axis=1))
        )
        even = np.full((len(labels), len(labels)), -np.log(len(labels)))
        path = best_path(steps.weight * fits, even[0], even, changes)
        read = read.with_columns(**_own_columns(field, labels, path, fits))
    return read


def _describe(state: int, fits: Floats, scenes: Floats) -> tuple[str, str, str, str, float]:
    situation = SITUATIONS[state]
    chances = _chances(fits, scores.FIRST)
    of_activity = chances[scores.ACTIVITY[state] == scores.ACTIVITY].sum()
    of_place = chances[scores.PLACE[state] == scores.PLACE].sum()
    confidence = float(np.sqrt(of_activity * of_place))
    scene = _best_scene(situation, scenes.sum(axis=0))
    return situation.activity, scene, situation.place, situation.setting, confidence


def _best_scene(situation: Situation, support: Floats) -> str:
    if situation.activity in ONLY_SCENE:
        return ONLY_SCENE[situation.activity]
    possible = _scenes_at(situation.setting, situation.place)
    return SCENES[int(np.where(possible, support, -1).argmax())]


@cache
def _scenes_at(setting: str, place: str) -> NDArray[np.bool_]:
    return np.array([(SETTING_OF[scene], PLACE_OF[scene]) == (setting, place) for scene in SCENES])


def _own_columns(
    field: str, labels: Sequence[str], path: Ints, fits: Floats
) -> Mapping[str, pl.Expr]:
    """A scheme's field, and those that follow from it."""
    chosen = pl.lit(pl.Series(labels).gather(path))
    if field == SCENE.name:
        return {field: chosen} | {one.name: one.looked_up(chosen) for one in (PLACE, SETTING)}
    if field == ACTIVITY.name:
        confidence = np.empty(len(path))
        for event in _runs_of(path):
            confidence[event] = _chances(fits[event], 0)[path[event.start]]
        return {field: chosen, "confidence": pl.lit(pl.Series(confidence))}
    return {field: chosen}


def _chances(fits: Floats, prior: Floats | float) -> Floats:
    """Of each state, for a whole event."""
    return np.asarray(scipy.special.softmax(prior + len(fits) ** _GROWTH * fits.mean(axis=0)))


def _runs_of(numbers: Ints) -> list[slice]:
    starts = np.flatnonzero(np.diff(numbers.astype(np.int64), prepend=-1)).tolist()
    return list(map(slice, starts, [*starts[1:], len(numbers)]))
