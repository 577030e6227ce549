"""What a study remembers about how it is labelled and analysed."""

from dayprint.settings import Settings
from dayprint.study.store import Store
from dayprint.vision.recipe import Recipe


def stored_settings(store: Store) -> Settings:
    return Settings.from_stored(store.setting("analysis") or {})


def stored_recipe(store: Store) -> Recipe | None:
    """None until the study first labels a photo."""
    stored = store.setting("recipe")
    return Recipe(**stored) if stored else None
