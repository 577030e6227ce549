"""What each photo waits for, and the results of doing it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from dayprint.store.database import AMONG, Part, listed
from dayprint.store.wearers import TOUCH
from dayprint.vision.jobs import Job

_PAGE = 2000
_LACKS_FACES = "unusable IS NULL AND :faces != coalesce(face_models, '')"
_CAN_BE_READ = "skimmed AND EXISTS (SELECT 1 FROM embeddings WHERE embeddings.photo = photos.id)"
"""Not after erasure."""
_TASK = f"""CASE
    WHEN state = 'held' THEN CASE WHEN width IS NULL THEN 'thumbnail' END
    WHEN state = 'new' THEN CASE WHEN :skim THEN 'skim' ELSE 'label' END
    WHEN NOT :skim AND {_CAN_BE_READ} THEN CASE WHEN {_LACKS_FACES} THEN 'label' ELSE 'read' END
    WHEN {_LACKS_FACES} THEN 'faces'
END"""
_JOBS = """
    SELECT photos.id, key, {task} AS task, path, file, size, orientation, frame
    FROM photos JOIN sources ON source = sources.id
    WHERE file NOT NULL AND set_aside IS NULL AND task NOT NULL AND photos.id {which}
    ORDER BY photos.id LIMIT {page}
"""


class Work(Part):
    """Jobs come with their source's folder. They are read a page at a time, between commits."""

    def waiting(self, face_models: str | None, *, skim: bool = False) -> Iterator[tuple[str, Job]]:
        query = _JOBS.format(task=_TASK, which="> :after", page=_PAGE)
        given = {"faces": face_models, "skim": skim, "after": 0}
        while jobs := self._jobs(query, given):
            yield from jobs
            given["after"] = jobs[-1][1].id

    def to_read(self, ids: list[int]) -> Iterator[tuple[str, Job]]:
        query = _JOBS.format(task="'read'", which=AMONG, page=_PAGE)
        for first in range(0, len(ids), _PAGE):
            yield from self._jobs(query, (listed(ids[first : first + _PAGE]),))

    def skimmed_among(self, ids: Iterable[int]) -> list[int]:
        rows = self._db.execute(
            f"SELECT id FROM photos WHERE skimmed AND id {AMONG}", (listed(ids),)
        )
        return [id_ for (id_,) in rows]

    def any_to_label(self) -> bool:
        return bool(
            self._db.value("SELECT 1 FROM photos WHERE state = 'new' AND set_aside IS NULL")
        )

    def note_problem(self, job: Job, problem: str) -> None:
        # If it fails as it did before, no result is out of date.
        if problem != self._db.value("SELECT problem FROM photos WHERE id = ?", job.id):
            self._note(job, problem=problem)

    def note_decoded(self, job: Job, width: int, height: int) -> None:
        self._note(job, problem=None, width=width, height=height)

    def note_labelled(self, job: Job, labels: Mapping[str, object], unusable: str | None) -> None:
        skimmed = job.task == "skim" and not unusable
        # With no `change`, its day is compared anew.
        found = {"labels": json.dumps(labels), "unusable": unusable, "change": None}
        self._note(job, state="done", skimmed=skimmed, **found)

    def note_faces(self, job: Job, count: int, face_models: str | None) -> None:
        self._note(job, faces=count, face_models=face_models)

    def _jobs(self, query: str, given: Any) -> list[tuple[str, Job]]:
        return [
            (folder, Job(id_, key, task, Path(folder, file), *rest))
            for id_, key, task, folder, file, *rest in self._db.execute(query, given)
        ]

    def _note(self, job: Job, **columns: object) -> None:
        changes = ", ".join(f"{name} = :{name}" for name in columns)
        self._db.execute(f"UPDATE photos SET {changes} WHERE id = :id", columns | {"id": job.id})
        self._db.execute(f"{TOUCH} WHERE id = (SELECT wearer FROM photos WHERE id = ?)", (job.id,))
