"""The names that a person gives to patterns."""

from dayprint.errors import InputError
from dayprint.progress import Progress
from dayprint.stages.analyse import locations, read_table, refresh
from dayprint.store import Store, Wearer, Which
from dayprint.text import checked_name


def name_pattern(
    store: Store, wearer: Wearer, pattern: int, name: str | None, progress: Progress
) -> None:
    """Patterns are found afresh each time, so the name is tied to the photos that are in it now."""
    refresh(store, progress)
    photos = read_table(locations(store, [wearer]), "photos", store.state.fields)
    inside = photos.filter(pattern=pattern).join(
        store.photos.read(wearer, Which.ALL, "id", "key"), "key"
    )
    if inside.is_empty():
        raise InputError(f"{wearer.name} has no pattern {pattern}.")
    store.labels.name_pattern(inside["id"], checked_name(name or "", "A pattern's name"))
    store.wearers.touch_results(wearer)
