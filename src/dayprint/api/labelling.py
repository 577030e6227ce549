"""Send waiting photos to the models, here or on a cluster, and store what comes back.

Results are committed every second or two, so an interrupted run loses no more than that.
"""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

from dayprint.api.executors import on_cluster, on_this_computer
from dayprint.api.progress import Progress
from dayprint.api.schemes import Scheme, read_schemes
from dayprint.api.settings import stored_recipe
from dayprint.errors import InputError
from dayprint.study import folder as files
from dayprint.study.faces import drop_descriptors, save_faces
from dayprint.study.photos import as_matrix
from dayprint.study.store import Store
from dayprint.vision.labeller import Job, Labeller, Result
from dayprint.vision.recipe import ModelChoice, Recipe, check_files, choose_recipe
from dayprint.vision.weights import ModelFiles

_COMMIT_SECONDS = 1.5
_PAGE = 2000
_WAITING = """
    SELECT photos.id, key, path, file, size, orientation, frame, CASE
        WHEN state = 'held' AND width IS NULL THEN 'thumbnail'
        WHEN state = 'new' THEN 'label'
        WHEN state = 'done' AND unusable IS NULL AND :faces != coalesce(face_models, '')
            THEN 'faces'
    END AS task
    FROM photos JOIN sources ON source = sources.id
    WHERE file IS NOT NULL AND set_aside IS NULL AND task IS NOT NULL
"""


def settle_recipe(store: Store, models: ModelFiles, choice: ModelChoice) -> None:
    """Choose the study's models when it first has photos to label, or when the user asks."""
    kept = stored_recipe(store)
    waiting = store.value("SELECT 1 FROM photos WHERE state = 'new' AND set_aside IS NULL")
    if not kept:
        # After a review or a failed download, the run that labels must still heed `--faces count`.
        asked = {name: value for name in ("faces", "precision") if (value := getattr(choice, name))}
        asked = (store.setting("asked") or {}) | asked
        store.remember("asked", asked)
        choice = replace(choice, **asked)
        if not waiting:
            return
    recipe = choose_recipe(kept, models, choice)
    if recipe == kept:
        return
    if kept and recipe.detector and _unreachable(store, recipe):
        raise InputError("Other face models need every photo again, and some are out of reach.")
    models.announce(f"Models: SigLIP 2 at {recipe.precision}; faces {recipe.face_models or 'off'}.")
    with store.transaction():
        if recipe.faces == "count":
            drop_descriptors(store)
        store.remember("recipe", asdict(recipe))


def label_waiting(
    store: Store, models: ModelFiles, device: str, cluster: str | None, progress: Progress
) -> int:
    """Do whatever any photo waits for, and say how many were labelled."""
    recipe = stored_recipe(store)
    unreachable = _unreachable(store, recipe)
    waiting = _waiting_by_source(store, recipe)
    for path in unreachable:
        progress.note(f"{path} cannot be reached, so {waiting.pop(path):,} photos wait for it.")
    if not waiting:
        store.remember("interrupted", False)
        return 0
    if recipe and not cluster:
        check_files(recipe, models)
    labeller = Labeller(recipe, models.folder and models.folder.resolve(), device)
    schemes, labelled = read_schemes(store), 0
    store.remember("interrupted", True)
    with on_cluster(cluster, progress) if cluster else on_this_computer() as (executor, width):
        progress.begin("Labelling photos", sum(waiting.values()))
        for results in _in_batches(executor, width, labeller, _jobs(store, recipe, waiting)):
            with store.transaction():
                for result in results:
                    _save(store, result, schemes)
            labelled += sum("state" in result.columns for result in results)
            progress.advance(len(results))
    store.remember("interrupted", False)
    return labelled


def _waiting_by_source(store: Store, recipe: Recipe | None) -> dict[str, int]:
    counted = f"SELECT path, count(*) FROM ({_WAITING}) GROUP BY path"
    return dict(store.execute(counted, {"faces": recipe and recipe.face_models}))


def _unreachable(store: Store, recipe: Recipe | None) -> list[str]:
    erased = store.setting("erased")
    return [path for path in _waiting_by_source(store, recipe) if erased or not Path(path).is_dir()]


def _jobs(store: Store, recipe: Recipe | None, folders: Iterable[str]) -> Iterator[Job]:
    asked = {"faces": recipe and recipe.face_models, "after": 0}
    page = f"{_WAITING} AND photos.id > :after ORDER BY photos.id LIMIT {_PAGE}"
    while rows := store.execute(page, asked).fetchall():
        for id_, key, folder, file, size, orientation, frame, task in rows:
            if folder in folders:
                yield Job(id_, key, task, Path(folder, file), size, orientation, frame)
        asked["after"] = rows[-1][0]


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


def _save(store: Store, result: Result, schemes: dict[str, Scheme]) -> None:
    job, columns = result.job, result.columns
    if columns["problem"] == (store.value("SELECT problem FROM photos WHERE id = ?", job.id) or ""):
        return  # It fails as it did before, so no result is out of date.
    if result.thumbnail:
        files.write_thumbnail(store.folder, job.key, result.thumbnail)
    if result.view:
        store.execute("INSERT INTO views VALUES (?, ?, ?)", (job.id, *result.view))
        for name, scheme in schemes.items():
            columns[name] = scheme.label(as_matrix(result.view[:1]))[0]
    if result.faces is not None:
        save_faces(store, job.id, job.key, result.faces)
    changes = ", ".join(f"{name} = :{name}" for name in columns)
    store.execute(f"UPDATE photos SET {changes} WHERE id = :id", columns | {"id": job.id})
    store.execute(
        "UPDATE wearers SET revision = revision + 1 "
        "WHERE id = (SELECT wearer FROM photos WHERE id = ?)",
        (job.id,),
    )
