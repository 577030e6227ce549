"""Days with company, put straight into a store. Embeddings and descriptors are simulated."""

import io
from datetime import timedelta

import numpy as np
import polars as pl
from photo_days import MORNING
from PIL import Image
from simulated_looks import FRIEND, STREET, embeddings_of

from benchmarks.synthetic import RECIPE
from dayprint import Study
from dayprint.store import Source, Wearer, open_store

MINUTES = 90
SEEN = {
    "ann": [0, 1, 2, 3, 6, 7, 8, 9],  # At minutes 4 and 5 her face is missed.
    "bob": range(30, 36),
    "ida": range(60, 66),
    "eve": range(84, 90),
}
"""The minutes that show each. Ida and Eve are grouped as one, P003."""


def direction(name):
    vector = np.random.default_rng(list(name.encode())).normal(size=256)
    return vector / np.linalg.norm(vector)


def add_day(folder, day, seen=SEEN):
    random = np.random.default_rng(day)
    who = {minute: name for name, minutes in seen.items() for minute in minutes}
    sittings = [range(min(minutes), max(minutes) + 1) for minutes in seen.values()]
    looks = [FRIEND if any(n in one for one in sittings) else STREET for n in range(MINUTES)]
    embeddings = embeddings_of(looks, random)
    keys = [f"{day:08x}{minute:08x}" for minute in range(MINUTES)]
    Image.new("RGB", (8, 8), "tan").save(crop := io.BytesIO(), "JPEG")
    with open_store(folder, write=True, create=True) as store, store.transaction():
        store.state.recipe = RECIPE
        wearer = store.wearers.find("p01") or store.wearers.save(Wearer("p01"))
        rows = pl.DataFrame(
            {
                "id": range(1000 * day + 1, 1000 * day + 1 + MINUTES),
                "stamp": [MORNING + timedelta(days=day, minutes=n) for n in range(MINUTES)],
                "faces": [int(n in who) for n in range(MINUTES)],
                **dict.fromkeys(("key", "mark", "photo", "file"), keys),
                **{"stamp_is_utc": False, "state": "done", "width": 640, "height": 480},
                **{"scene": "office", "activity": "working", "face_models": RECIPE.face_models},
                "source": store.sources.save(wearer, Source("nowhere")).id,
            }
        )
        store.photos.add(wearer, rows)
        for minute, (id_, key) in enumerate(rows.select("id", "key").rows()):
            sketch = random.integers(0, 255, 576, np.uint8)
            store.embeddings.add(id_, embeddings[minute].tobytes(), sketch.tobytes())
            if name := who.get(minute):
                look = direction(name) + 0.7 * direction(key)
                if name in ("ida", "eve"):
                    look = 1.5 * direction("family") + direction(name) + 1.2 * direction(key)
                face = {"x": 200, "y": 100, "w": 90, "h": 110, "score": 0.93, "sharpness": 0.6}
                face |= {"yaw": 0.1, "pitch": 0.1, "crop": crop.getvalue()}
                store.faces.replace(id_, key, [face | {"descriptor": np.float16(look).tobytes()}])
        store.wearers.touch(wearer)
    study = Study(folder, publish_changes=False)
    study.publish()
    return study


def faces_of(study, name):
    minute = (pl.col("time").dt.hour().cast(int) - MORNING.hour) * 60 + pl.col("time").dt.minute()
    return study.table("faces").filter(minute.is_in(list(SEEN[name])))["face"]


def everyone(study):
    return study.table("people").sort("person")["person", "name", "status", "sightings"].rows()
