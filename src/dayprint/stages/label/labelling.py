"""Send waiting photos to the models, and store what comes back.

Results are committed every second or two, so an interrupted run loses no more than that.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice

from dayprint.pictures import is_in_place
from dayprint.progress import Progress
from dayprint.stages.label.executors import Workers, on_cluster, on_this_computer
from dayprint.store import Scheme, Store, as_matrix
from dayprint.store import folder as files
from dayprint.text import counted
from dayprint.vision.jobs import Job, Result
from dayprint.vision.labeller import Labeller
from dayprint.vision.recipe import check_files
from dayprint.vision.weights import ModelFiles

_COMMIT_SECONDS = 1.5


@dataclass(frozen=True)
class Labelling:
    store: Store
    models: ModelFiles
    device: str
    cluster: str | None
    progress: Progress

    def do_waiting(self, *, skim: bool = False) -> int:
        """Do whatever any photo within reach waits for, and say how many were labelled.

        With `skim`, a new photo gets all but the image model, and a skimmed one stays so.
        """
        title = "Looking for faces" if skim else "Labelling photos"
        labelled = self._do(partial(self.store.work.waiting, self._face_models, skim=skim), title)
        self.store.state.is_interrupted = False
        return labelled

    def read_skimmed(self, ids: list[int]) -> None:
        self._do(partial(self.store.work.to_read, ids), "Reading some of the photos")
        self.store.state.is_interrupted = False

    @property
    def _face_models(self) -> str | None:
        recipe = self.store.state.recipe
        return recipe.face_models if recipe else None

    def _do(self, list_jobs: Callable[[], Iterator[tuple[str, Job]]], title: str) -> int:
        store, models, progress = self.store, self.models, self.progress
        recipe, is_erased = store.state.recipe, store.state.is_erased

        def is_within_reach(job: Job) -> bool:
            return not is_erased and is_in_place(job.path, job.size)

        # By the folder in which they cannot be reached; under None, those that can.
        waiting = Counter(None if is_within_reach(job) else folder for folder, job in list_jobs())
        total, labelled = waiting.pop(None, 0), 0
        for folder, count in waiting.items():
            photos = counted(count, "photo")
            progress.note(f"Waiting for their card or drive at {folder}: {photos}.")
        if not total:
            return 0
        if recipe and not self.cluster:
            check_files(recipe, models)
        labeller = Labeller(recipe, models.folder and models.folder.resolve(), self.device)
        jobs = (job for _, job in list_jobs() if is_within_reach(job))
        schemes, face_models = store.schemes.all(), self._face_models
        store.state.is_interrupted = True
        with on_cluster(self.cluster, progress) if self.cluster else on_this_computer() as workers:
            progress.begin(title, total)
            for results in _in_batches(workers, labeller, jobs):
                with store.transaction():
                    labelled += sum(_save(store, one, schemes, face_models) for one in results)
                progress.advance(len(results))
                if not results:
                    workers.wait_for_one()
        return labelled


def _in_batches(
    workers: Workers, labeller: Labeller, jobs: Iterator[Job]
) -> Iterator[list[Result]]:
    """Keep the workers' `width` of jobs under way, and no more, so that memory stays flat."""
    running: set[Future[Result]] = set()
    batch: list[Result] = []
    due = time.monotonic() + _COMMIT_SECONDS
    try:
        while True:
            for job in islice(jobs, workers.width - len(running)):
                running.add(workers.executor.submit(labeller, job))
            if not running:
                break
            done, running = wait(running, _COMMIT_SECONDS, FIRST_COMPLETED)
            batch += [future.result() for future in done]
            if time.monotonic() > due:
                yield batch
                batch, due = [], time.monotonic() + _COMMIT_SECONDS
        if batch:
            yield batch
    finally:
        for future in running:
            future.cancel()


def _save(
    store: Store, result: Result, schemes: dict[str, Scheme], face_models: str | None
) -> bool:
    """Say whether the photo was labelled."""
    job = result.job
    if result.problem:
        store.work.note_problem(job, result.problem)
    if result.size is None:
        return False
    store.work.note_decoded(job, *result.size)
    if result.thumbnail:
        files.write_thumbnail(store.folder, job.key, result.thumbnail)
    labels = dict(result.labels)
    if result.sketch:
        store.embeddings.add(job.id, result.embedding, result.sketch)
    if result.embedding:
        embedding = as_matrix([result.embedding])
        labels |= {field: scheme.label(embedding)[0] for field, scheme in schemes.items()}
    if result.faces is not None:
        store.faces.replace(job.id, job.key, result.faces)
        store.work.note_faces(job, len(result.faces), face_models)
    is_labelled = job.task in ("label", "skim", "read")
    if is_labelled:
        store.work.note_labelled(job, labels, result.unusable)
    return is_labelled
