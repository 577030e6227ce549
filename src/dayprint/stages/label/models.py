"""Which models a study labels with. Its choice is fixed by the first photo that they label."""

from dataclasses import replace

from dayprint.errors import InputError
from dayprint.pictures import is_in_place
from dayprint.store import Store
from dayprint.vision.recipe import ModelChoice, Recipe, choose_recipe
from dayprint.vision.weights import ModelFiles


def remember_choice(store: Store, choice: ModelChoice) -> None:
    """After a review or a failed download, the run that labels must still heed `--faces count`."""
    if not _fixed_recipe(store):
        store.state.asked_models |= _named(choice)


def choose_models(store: Store, files: ModelFiles, choice: ModelChoice) -> None:
    """When the study first has photos to label, or when the user names others."""
    kept = _fixed_recipe(store)
    if not kept:
        if not store.work.any_to_label():
            return
        asked = store.state.asked_models
        choice = replace(choice, faces=asked.get("faces"), precision=asked.get("precision"))
    recipe = choose_recipe(kept, files, choice)
    if recipe == kept:
        return
    if kept and recipe.detector and not _can_find_faces_again(store, recipe):
        raise InputError("Other face models need every photo again, and some are out of reach.")
    files.announce(f"Models: SigLIP 2 at {recipe.precision}; faces {recipe.face_models or 'off'}.")
    with store.transaction():
        if recipe.faces == "count":
            store.faces.drop_descriptors()
        store.state.recipe = recipe
        store.state.asked_models |= _named(choice)


def _fixed_recipe(store: Store) -> Recipe | None:
    return store.state.recipe if store.photos.any_file(labelled=True) else None


def _named(choice: ModelChoice) -> dict[str, str]:
    given = {"faces": choice.faces, "precision": choice.precision}
    return {name: value for name, value in given.items() if value}


def _can_find_faces_again(store: Store, recipe: Recipe) -> bool:
    waiting = store.work.waiting(recipe.face_models, skim=True)
    jobs = (job for _, job in waiting if job.task == "faces")
    return all(not store.state.is_erased and is_in_place(job.path, job.size) for job in jobs)
