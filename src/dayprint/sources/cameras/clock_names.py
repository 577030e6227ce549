"""Photos named `HHMMSS.jpg`, whose date has to come from a folder or from --date."""

import datetime as dt
import re
from pathlib import Path

from dayprint.errors import UnreadablePhotoError
from dayprint.sources.files import PHOTO_SUFFIXES, suffix_of
from dayprint.sources.shots import OpenFolder, Shot
from dayprint.sources.stamps import Stamp

_CLOCK = re.compile(r"([01]\d|2[0-3])[0-5]\d[0-5]\d", re.ASCII)
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_. ]?)(\d\d)\2(\d\d)(?!\d)")
_NESTED_DATE = re.compile(r"((?:19|20)\d\d)(/)(\d\d?)/(\d\d?)")


def named_clock(shot: Shot, *, is_utc: bool) -> Stamp | None:
    source, name = shot.source, shot.path.stem
    if not _CLOCK.fullmatch(name) or not source.once(_clocks, shot.folder):
        return None
    dated = source.once(_date_of, shot.folder)
    if dated is None:
        raise UnreadablePhotoError(
            "its name gives a time of day but no date; "
            "give --date YYYY-MM-DD, or name its folder like 2026-03-02"
        )
    if source.once(_shares_its_hours, shot.folder):
        raise UnreadablePhotoError(
            "another folder has photos of the same hours, and nothing tells their days apart; "
            "name each folder like 2026-03-02, or add each with its own --date"
        )
    day, origin = dated
    return Stamp(dt.datetime.combine(day, dt.time.fromisoformat(name)), origin, is_utc)


def _clocks(source: OpenFolder, folder: Path) -> list[str]:
    """The folder's six-digit names in order, or none if they count frames and tell no time."""
    stems = {n.rpartition(".")[0] for n in source.names(folder) if suffix_of(n) in PHOTO_SUFFIXES}
    numbers = sorted(stem for stem in stems if len(stem) == 6 and stem.isdecimal())
    clocks = [number for number in numbers if _CLOCK.fullmatch(number)]
    from_one = len(numbers) > 2 and int(numbers[-1]) <= len(numbers)
    past_59 = len(numbers) - len(clocks) > max(2, len(numbers) / 5)
    return [] if from_one or past_59 else clocks


def _date_of(source: OpenFolder, folder: Path) -> tuple[dt.date, str] | None:
    """Dated subfolders come first, since one --date cannot be meant for them all."""
    for inner in [folder, *folder.parents]:
        if inner == source.folder:
            break
        if day := _folder_date(inner):
            return day, "folder and name"
    if source.hints.date:
        return source.hints.date, "given date and name"
    day = _folder_date(source.folder)
    # Further up, a date within a longer name is more likely a backup's than the photos'.
    if not day and _DATE.fullmatch(source.folder.parent.name):
        day = _folder_date(source.folder.parent)
    return (day, "folder and name") if day else None


def _folder_date(folder: Path) -> dt.date | None:
    found = _NESTED_DATE.fullmatch("/".join(folder.parts[-3:])) or _DATE.search(folder.name)
    try:
        return dt.date(int(found[1]), int(found[3]), int(found[4])) if found else None
    except ValueError:
        return None


def _shares_its_hours(source: OpenFolder, folder: Path) -> bool:
    """Whether one date would lay this folder's day over another folder's."""
    if _folder_date(folder):
        return False
    own, dated = source.once(_clocks, folder), source.once(_date_of, folder)
    for other in source.once(_folders, source.folder):
        if source.once(_date_of, other) != dated or not (clocks := source.once(_clocks, other)):
            continue
        is_copy = set(own) <= set(clocks) or set(clocks) <= set(own)
        if not is_copy and own[0] < clocks[-1] and clocks[0] < own[-1]:
            return True
    return False


def _folders(source: OpenFolder, root: Path) -> list[Path]:
    folders = {file.rpartition("/")[0] for file in source.files}
    return [root / folder for folder in folders]
