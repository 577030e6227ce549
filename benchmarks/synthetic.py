"""Large studies without the wait: simulated labels and synthetic vectors, in a real store."""

from datetime import timedelta
from pathlib import Path

import numpy as np
import polars as pl

from dayprint import Study
from dayprint.fields import FIELDS, names
from dayprint.simulation import demo_cohort
from dayprint.stages.read import read_days, read_photos
from dayprint.stages.read.events import event_fields
from dayprint.store import Source, Wearer, open_store
from dayprint.store.folder import write_thumbnail
from dayprint.vision.recipe import Recipe
from dayprint.vision.weights import MODEL_FILES

RECIPE = Recipe(
    "int8-merged", "intel", {key: MODEL_FILES[key].sha256 for key in ("siglip", "yunet")}
)
SIGHTINGS_IN_A_ROW = 12


def make_study(folder, wearers=7, photos=115_000, people=60, files=None):
    """`photos` in all, and `people` for each wearer. A quarter of the photos have a face.

    With `files`, a folder, it gets a subfolder per wearer with a tiny file for each photo, which a
    run then finds already known, and the study gets an empty thumbnail for each photo and face.
    """
    lives = demo_cohort().partition_by("wearer")
    with open_store(Path(folder), write=True, create=True) as store, store.transaction():
        store.state.recipe = RECIPE
        for number in range(wearers):
            random, count = np.random.default_rng(number), photos // wearers
            wearer = store.wearers.save(Wearer(f"simulated-{number + 1}"))
            path = Path(files or folder).resolve() / wearer.name
            rows = _rows(lives[number % len(lives)], count, 1 + number * count, random)
            source = store.sources.save(wearer, Source(str(path)))
            if files:
                rows = rows.with_columns(_write_files(path, rows["file"]))
            store.photos.add(wearer, rows.with_columns(source=source.id))
            for part in rows.iter_slices(20_000):
                embeddings = _blobs(random.standard_normal((part.height, 768), np.float32))
                for id_, embedding in zip(part["id"], embeddings, strict=True):
                    store.embeddings.add(id_, embedding, bytes(576))
            for face in _faces(rows.filter(faces=1), people, random).iter_rows(named=True):
                store.faces.replace(face["id"], face["key"], [face])
            if files:
                for key in (*rows["key"], *store.faces.read(wearer)["face"]):
                    write_thumbnail(store.folder, key, b"")
        _read_as_simulated(store)
    study = Study(folder)
    study.publish()
    return study


def _read_as_simulated(store):
    """Random embeddings say nothing, so each day's reading gives way to the simulated labels."""
    read_days(store)
    for wearer in store.wearers.all():
        readings = store.readings.of(wearer, event_fields(FIELDS))
        simulated = read_photos(store, wearer).select("id", *names(event_fields(FIELDS)))
        store.readings.save(readings.update(simulated, on="id").with_columns(confidence=0.8))


def _rows(life, count, first_id, random):
    repeats = range(count // life.height + 1)
    rows = pl.concat(life.with_columns(pl.col("time") + timedelta(weeks=3 * n)) for n in repeats)
    keys = pl.Series(
        [f"{value:016x}" for value in random.integers(2**64, size=count, dtype=np.uint64)]
    )
    index = pl.int_range(pl.len())
    name = pl.col("time").dt.to_string("%F/IMG_%Y%m%d_%H%M%S_") + index.cast(pl.String) + ".jpg"
    return rows.head(count).select(
        "scene",
        "activity",
        "objects",
        id=index + first_id,
        key=keys,
        mark=keys,
        photo=name,
        file=name,
        stamp="time",
        stamp_is_utc=False,
        state=pl.lit("done"),
        width=2592,
        height=1936,
        change=pl.Series(random.uniform(0, 0.05, count)),
        faces=(index // SIGHTINGS_IN_A_ROW % 4 == 0).cast(pl.Int32),
        face_models=pl.lit(RECIPE.face_models),
    )


def _faces(rows, people, random):
    count = rows.height
    looks = random.standard_normal((people, 256))
    who = np.arange(count) // SIGHTINGS_IN_A_ROW % people
    return rows.select(
        "id",
        "key",
        crop=None,
        **{edge: pl.Series(random.integers(300, 500, count)) for edge in "xywh"},
        score=0.92,
        sharpness=0.5,
        yaw=pl.Series(random.normal(0, 0.2, count)),
        pitch=pl.Series(random.normal(0.55, 0.1, count)),
        descriptor=_blobs(looks[who] + 0.7 * random.standard_normal((count, 256))),
    )


def _blobs(vectors):
    unit = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float16)
    return pl.Series([row.tobytes() for row in unit], dtype=pl.Binary)


def _write_files(folder, names):
    found = []
    for name in names:
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"0")
        found.append((1, path.stat().st_mtime_ns))
    return pl.DataFrame(found, ["size", "modified"], orient="row")
