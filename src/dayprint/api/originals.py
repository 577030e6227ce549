"""The user's own photo files, which dayprint only ever reads."""

import shutil
from pathlib import Path

from dayprint.api.moments import IN_STUDY, skipped_files
from dayprint.api.progress import Progress
from dayprint.errors import InputError, UnreadablePhotoError
from dayprint.pictures import Picture, decode_unchanged
from dayprint.study.outside import new_folder
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer

_FILES = f"photos JOIN sources ON source = sources.id WHERE file IS NOT NULL AND {IN_STUDY}"


def read_original(store: Store, key: str, longest: int) -> Picture:
    found = store.execute(
        f"SELECT path, file, size, orientation, frame FROM {_FILES} AND key = ?", (key,)
    )
    for folder, file, size, orientation, frame in found.fetchall():
        try:
            return decode_unchanged(Path(folder, file), size, orientation, frame, longest)
        except UnreadablePhotoError as error:
            raise InputError(f"The original of {file} is needed, but {error}.") from None
    raise InputError(f"No photo has the key {key!r}.")


def copy_photos(store: Store, wearer: Wearer, out: Path, progress: Progress) -> int:
    """Copy all but the photos that were forgotten or set aside, and look for them there after."""
    theirs = f"{_FILES} AND photos.wearer = ?"
    if store.value(f"SELECT 1 FROM {theirs} AND state = 'held'", wearer.id):
        raise InputError(f"{wearer.name} has not signed off yet, so no photos are approved.")
    if store.value(f"SELECT 1 FROM {theirs} AND frame IS NOT NULL", wearer.id):
        raise InputError("A video cannot be copied out: it may hold time that was forgotten.")
    rows = store.execute(f"SELECT source, path, file, size FROM {theirs}", (wearer.id,)).fetchall()
    if not rows:
        raise InputError(f"{wearer.name} has no photos to copy.")
    ids = sorted({source for source, *_ in rows})
    shelves = {id_: f"source-{n}" if ids[1:] else "" for n, id_ in enumerate(ids, start=1)}
    with new_folder(out, store) as (scratch, final):
        for source, folder, file, size in rows:
            if Path(folder, file).stat().st_size != size:
                raise InputError(f"{file} in {folder} is not {wearer.name}'s. Is it another card?")
            # Narrative's sidecar is what marks a photo's name as UTC.
            sidecar = Path(file).parent / "meta" / f"{Path(file).stem}.json"
            for name in (file, *([sidecar] if Path(folder, sidecar).exists() else [])):
                target = scratch / shelves[source] / name
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(Path(folder, name), target)
    with store.transaction():
        for source, shelf in shelves.items():
            store.execute("UPDATE sources SET path = ? WHERE id = ?", (str(final / shelf), source))
    if left := skipped_files(store, wearer).height:
        progress.note(
            f"Not copied: the {left:,} in skipped.csv. Check them before you wipe the card."
        )
    return len(rows)
