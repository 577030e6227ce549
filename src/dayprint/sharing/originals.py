"""The user's own photo files, which dayprint only ever reads."""

import shutil
from dataclasses import replace
from pathlib import Path

from dayprint.errors import InputError, UnknownPhotoError, UnreadablePhotoError
from dayprint.pictures import Picture, decode_unchanged, is_in_place
from dayprint.progress import Progress
from dayprint.sharing.outside import new_folder
from dayprint.stages.read import skipped_files
from dayprint.store import Store, Wearer, Which
from dayprint.text import counted


def read_original(store: Store, key: str, longest: int) -> Picture:
    found = store.photos.with_key(key, Which.FILES_IN_STUDY)
    if found.is_empty():
        raise UnknownPhotoError(f"No photo has the key {key!r}.")
    where = found.select("folder", "file", "size", "orientation", "frame")
    folder, file, size, orientation, frame = where.row(0)
    try:
        return decode_unchanged(Path(folder, file), size, orientation, frame, longest)
    except UnreadablePhotoError as error:
        raise InputError(f"The original of {file} is needed, but {error}.") from None


def copy_photos(store: Store, wearer: Wearer, out: Path, progress: Progress) -> int:
    """Copy all but the photos that were forgotten or set aside, and look for them there after."""
    if held := store.photos.count(wearer, Which.HELD):
        raise InputError(f"{wearer.name} has not signed off {counted(held, 'photo')} yet.")
    photos = store.photos.read(wearer, Which.FILES_IN_STUDY, "source", "file", "size", "frame")
    if photos.is_empty():
        raise InputError(f"{wearer.name} has no photos to copy.")
    if photos["frame"].count():
        raise InputError("A video cannot be copied out: it may hold time that was forgotten.")
    cards = [one for one in store.sources.of(wearer) if one.id in photos["source"]]
    shelves = [f"source-{n}" for n in range(1, len(cards) + 1)] if len(cards) > 1 else [""]
    with new_folder(out, store) as (scratch, final):
        for card, shelf in zip(cards, shelves, strict=True):
            for file, size in photos.filter(source=card.id).select("file", "size").iter_rows():
                if not is_in_place(Path(card.path, file), size):
                    raise InputError(
                        f"{wearer.name}'s {file} is not in {card.path}. Is it another card? If "
                        "photos were deleted there, `dayprint forget --missing` forgets them."
                    )
                _copy(Path(card.path), Path(file), scratch / shelf)
    with store.transaction():
        for card, shelf in zip(cards, shelves, strict=True):
            store.sources.save(wearer, replace(card, path=str(final / shelf)))
    if left := skipped_files(store, wearer).height:
        progress.note(
            f"Not copied: the {left:,} in skipped.csv. Check them before you wipe the card."
        )
    return photos.height


def _copy(folder: Path, file: Path, into: Path) -> None:
    # Narrative's sidecar is what marks a photo's name as UTC.
    sidecar = file.parent / "meta" / f"{file.stem}.json"
    for name in (file, sidecar) if (folder / sidecar).exists() else (file,):
        (into / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder / name, into / name)
