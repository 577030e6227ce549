"""Small simulated wearers, whose every sighting is spelt out."""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from dayprint import social
from dayprint.social import KEPT, SocialSettings, describe_social, identify_people
from dayprint.timeline import build_timeline

START = datetime(2026, 3, 2, 8)
SIZE = 256
CLEAR = {"y": 100, "w": 80, "h": 100, "score": 0.92, "sharpness": 0.6, "yaw": 0.0, "pitch": 0.0}


def at(minute, day=0):
    return START + timedelta(days=day, minutes=minute)


def labelled(*days, **timeline):
    """A row a minute. Each day is its length and, by person, the minutes that show them."""
    rows = [
        {"time": at(minute, day), "people": [who for who in seen if minute in seen[who]]}
        for day, (length, seen) in enumerate(days)
        for minute in range(length + 1)
    ]
    frame = pl.DataFrame(rows, schema_overrides={"people": pl.List(pl.String)})
    return build_timeline(frame, **timeline)


def direction(*seed):
    vector = np.random.default_rng(list("".join(map(str, seed)).encode())).normal(size=SIZE)
    return vector / np.linalg.norm(vector)


class Wearer:
    """Keeps what a study would: faces, the last analysis and the decisions."""

    def __init__(self, minutes=300):
        self.minutes, self.rows, self.vectors, self.decisions = minutes, [], {}, []
        self.people, self.erased, self.settings = None, False, SocialSettings()

    def see(self, who, minutes, day=0, noise=0.7, looks_like=None, **measures):
        """Two sightings of one person have a cosine of about 1 ÷ (1 + noise²)."""
        ids = []
        for minute in minutes:
            ids.append(face := f"{who}/{day}/{minute}")
            photo = {"photo_id": day * 10_000 + minute, "width": 512, "height": 512}
            self.rows.append({"face": face, "x": 200} | photo | CLEAR | measures)
            vector = direction(looks_like or who) + noise * direction(face)
            self.vectors[face] = vector / max(1, noise)  # No model gives a blur the longer vector.
        return ids

    def see_twins(self, day, count=6, at=(0, 60)):
        """Eve and Ida, who are alike enough to be grouped as one."""
        eve, ida = (
            self.see(who, range(start, start + count), day)
            for who, start in zip(("eve", "ida"), at, strict=True)
        )
        for face in eve + ida:
            self.vectors[face] += 1.5 * direction("family")
        return eve, ida

    @property
    def photos(self):
        shown = [row["photo_id"] for row in self.rows]
        rows = [
            {"id": (id_ := day * 10_000 + m), "time": at(m, day), "faces": shown.count(id_)}
            for day in sorted({photo // 10_000 for photo in shown})
            for m in range(self.minutes + 1)
        ]
        return build_timeline(pl.DataFrame(rows))

    @property
    def faces(self):
        times = self.photos.select("time", "instant", "day", photo_id="id")
        faces = pl.DataFrame(self.rows).join(times, "photo_id")
        if self.people:
            faces = faces.join(self.people.faces.select("face", *KEPT), "face", "left")
        return faces.sort("instant", "x", "face")

    @property
    def descriptors(self):
        return None if self.erased else np.float16([self.vectors[f] for f in self.faces["face"]])

    def analyse(self):
        issued = self.people.issued if self.people else 0
        given = self.faces, self.descriptors, "intel", self.settings, self.decisions, issued
        self.people = identify_people(*given)
        return dict(self.people.faces.select("face", "person").iter_rows())

    def decide(self, make, *arguments):
        self.decisions.append(make(self.people, *arguments))
        return self.analyse()

    def undo(self, index):
        """Gives the kinds of the decisions that go."""
        decisions, faces = self._open_to_revision()
        undone = social.undone_with(index, decisions, faces)
        self.decisions = [one for number, one in decisions.items() if number not in undone]
        return [decisions[number].kind for number in undone]

    def forget(self, photo_ids):
        """Gives the faces that go."""
        going = {row["face"] for row in self.rows if row["photo_id"] in photo_ids}
        self.decisions = list(social.without_faces(going, *self._open_to_revision()).values())
        self.rows = [row for row in self.rows if row["face"] not in going]
        follows = pl.when(~pl.col("follows").is_in(list(going))).then("follows")
        self.people = replace(self.people, faces=self.people.faces.with_columns(follows))
        return going

    def _open_to_revision(self):
        decisions, faces = social.with_true_groups(dict(enumerate(self.decisions)), self.faces)
        self.people = replace(self.people, faces=faces.select("face", *KEPT))
        return decisions, faces

    def ids(self, faces):
        return set(self.people.faces.filter(pl.col("face").is_in(faces))["person"])

    def tables(self):
        self.analyse()
        return describe_social(self.photos, self.faces, self.people, self.settings)
