"""Which wearer each part of a source belongs to, and with what clock."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from dayprint.errors import InputError
from dayprint.stages.ingest.kinship import DEFAULT_WEARER
from dayprint.stages.ingest.options import SourceOptions
from dayprint.store import Store, Wearer
from dayprint.text import checked_name, folded


def chosen_names(names: Sequence[str], options: SourceOptions) -> list[str]:
    """Of the wearers whom a source names, those whose data is to be added."""
    spellings = Counter(folded(name) for name in names)
    if twice := [name for name, count in spellings.items() if count > 1]:
        raise InputError(f"Two wearers are called {twice[0]!r}, but for case or spacing.")
    if options.wearer:
        if folded(options.wearer) not in spellings:
            raise InputError(
                f"The source names its own wearers, and {options.wearer!r} is not one of them."
            )
        return [name for name in names if folded(name) == folded(options.wearer)]
    if options.shifts and len(names) > 1:
        raise InputError("--shift corrects one wearer's clock. Name them with --wearer.")
    return list(names)


def given_name(options: SourceOptions) -> str | None:
    """Whose a source is that names nobody, if the user has said."""
    rostered = list(options.roster or {})
    return options.wearer or (rostered[0] if len(rostered) == 1 else None)


def wearer_called(store: Store, name: str | None, options: SourceOptions) -> Wearer:
    """As stored, or else new. Without a name, it is the study's only wearer."""
    if name is None:
        if store.wearers.all():
            return store.wearers.one(None)
        if options.roster:
            raise InputError("The roster has several wearers. Give --wearer, or --cohort.")
        return Wearer(DEFAULT_WEARER)
    if not (name := checked_name(name, "A wearer's name")):
        raise InputError("A wearer's name cannot be empty.")
    if found := store.wearers.find(name):
        return found
    if not options.roster and any(one.clock.window for one in store.wearers.all()):
        raise InputError(f"This study goes by a roster. Give --roster for {name} too.")
    return Wearer(name)


def with_clock(wearer: Wearer, options: SourceOptions, *, among_many: bool) -> Wearer:
    windows = {folded(name): window for name, window in (options.roster or {}).items()}
    window = windows.get(folded(wearer.name))
    if options.roster and not window:
        raise InputError(f"{wearer.name} is not in the roster. Add a row for them.")
    # A cohort's --tz is for those to whom no roster has given a zone.
    has_rostered_zone = wearer.clock.window and wearer.clock.window.zone
    zone = None if among_many and has_rostered_zone else options.zone
    return replace(wearer, clock=wearer.clock.changed(zone, options.shifts, window, options.clock))


def refuse_shared_photos(store: Store) -> None:
    if len(store.wearers.all()) < 2:
        return
    if clash := store.photos.claimed_twice():
        photo, one, other = clash
        raise InputError(
            f"{photo} would belong to both {one} and {other}. If they shared a camera, give a "
            "--roster that says who had it when; if it was only left on the card, remove it there."
        )
    store.photos.unlabel_handed_over()
