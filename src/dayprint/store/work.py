"""What each photo waits for, and the results of doing it."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from dayprint.store.database import Part
from dayprint.store.wearers import TOUCH
from dayprint.vision.jobs import Job

_PAGE = 2000
_WAITING = f"""
    SELECT photos.id, key, CASE
        WHEN state = 'held' AND width IS NULL THEN 'thumbnail'
        WHEN state = 'new' THEN 'label'
        WHEN state = 'done' AND unusable IS NULL AND :faces != coalesce(face_models, '')
            THEN 'faces'
    END AS task, path, file, size, orientation, frame
    FROM photos JOIN sources ON source = sources.id
    WHERE file NOT NULL AND set_aside IS NULL AND task NOT NULL AND photos.id > :after
    ORDER BY photos.id LIMIT {_PAGE}
"""


class Work(Part):
    def waiting(self, face_models: str | None) -> Iterator[tuple[str, Job]]:
        """Each job with its source's folder. They are read a page at a time, between commits."""
        after = 0
        while rows := self._db.execute(_WAITING, {"faces": face_models, "after": after}).fetchall():
            for id_, key, task, folder, file, size, orientation, frame in rows:
                yield folder, Job(id_, key, task, Path(folder, file), size, orientation, frame)
            after = rows[-1][0]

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
        self._note(job, state="done", labels=json.dumps(labels), unusable=unusable)

    def note_faces(self, job: Job, count: int, face_models: str | None) -> None:
        self._note(job, faces=count, face_models=face_models)

    def _note(self, job: Job, **columns: object) -> None:
        changes = ", ".join(f"{name} = :{name}" for name in columns)
        self._db.execute(f"UPDATE photos SET {changes} WHERE id = :id", columns | {"id": job.id})
        self._db.execute(f"{TOUCH} WHERE id = (SELECT wearer FROM photos WHERE id = ?)", (job.id,))
