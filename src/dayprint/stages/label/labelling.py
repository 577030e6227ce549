"""Send waiting photos to the models, and store what comes back.

Results are committed every second or two, so an interrupted run loses no more than that.
"""

import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import islice

from dayprint.pictures import is_in_place
from dayprint.progress import Progress
from dayprint.stages.label.executors import on_cluster, on_this_computer
from dayprint.store import Scheme, Store, as_matrix
from dayprint.store import folder as files
from dayprint.text import counted
from dayprint.vision.jobs import Job, Result
from dayprint.vision.labeller import Labeller
from dayprint.vision.recipe import check_files
from dayprint.vision.weights import ModelFiles

_COMMIT_SECONDS = 1.5


def label_waiting(
    store: Store, models: ModelFiles, device: str, cluster: str | None, progress: Progress
) -> int:
    """Do whatever any photo within reach waits for, and say how many were labelled."""
    recipe = store.state.recipe
    face_models = recipe.face_models if recipe else None
    is_erased = store.state.is_erased

    def is_within_reach(job: Job) -> bool:
        return not is_erased and is_in_place(job.path, job.size)

    # By the folder in which they cannot be reached; under None, those that can.
    waiting = Counter(
        None if is_within_reach(job) else folder for folder, job in store.work.waiting(face_models)
    )
    total, labelled = waiting.pop(None, 0), 0
    for folder, count in waiting.items():
        progress.note(f"Waiting for their card or drive at {folder}: {counted(count, 'photo')}.")
    if total:
        if recipe and not cluster:
            check_files(recipe, models)
        labeller = Labeller(recipe, models.folder and models.folder.resolve(), device)
        jobs = (job for _, job in store.work.waiting(face_models) if is_within_reach(job))
        schemes = store.schemes.all()
        store.state.is_interrupted = True
        with on_cluster(cluster, progress) if cluster else on_this_computer() as (executor, width):
            progress.begin("Labelling photos", total)
            for results in _in_batches(executor, width, labeller, jobs):
                with store.transaction():
                    labelled += sum(_save(store, one, schemes, face_models) for one in results)
                progress.advance(len(results))
    store.state.is_interrupted = False
    return labelled


def _in_batches(
    executor: Executor, width: int, labeller: Labeller, jobs: Iterator[Job]
) -> Iterator[list[Result]]:
    """Keep `width` jobs under way, and no more, so that memory stays flat."""
    running: set[Future[Result]] = set()
    batch: list[Result] = []
    due = time.monotonic() + _COMMIT_SECONDS
    try:
        while running := running | {
            executor.submit(labeller, job) for job in islice(jobs, width - len(running))
        }:
            done, running = wait(running, _COMMIT_SECONDS, FIRST_COMPLETED)
            batch += [future.result() for future in done]
            if time.monotonic() > due:
                yield batch
                batch, due = [], time.monotonic() + _COMMIT_SECONDS
        yield batch
    finally:
        for future in running:
            future.cancel()


def _save(
    store: Store, result: Result, schemes: dict[str, Scheme], face_models: str | None
) -> bool:
    """Say whether the photo is now labelled, and was not before."""
    job = result.job
    if result.problem:
        store.work.note_problem(job, result.problem)
    if result.size is None:
        return False
    store.work.note_decoded(job, *result.size)
    if result.thumbnail:
        files.write_thumbnail(store.folder, job.key, result.thumbnail)
    labels = dict(result.labels)
    if result.embedding:
        store.embeddings.add(job.id, result.embedding, result.sketch)
        embedding = as_matrix([result.embedding])
        labels |= {field: scheme.label(embedding)[0] for field, scheme in schemes.items()}
    if result.faces is not None:
        store.faces.replace(job.id, job.key, result.faces)
        store.work.note_faces(job, len(result.faces), face_models)
    if job.task == "label":
        store.work.note_labelled(job, labels, result.unusable)
    return job.task == "label"
