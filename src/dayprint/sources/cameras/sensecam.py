"""SenseCam: `00325305.JPG` is timed by `DATA/SENSOR.CSV`, whose RTC lines alone carry the date."""

import datetime as dt
import re
from collections.abc import Callable
from pathlib import Path

from dayprint.errors import UnreadablePhotoError
from dayprint.sources.shots import Capture, OpenFolder, Shot, log_lines
from dayprint.sources.stamps import Stamp

Log = dict[str, Stamp]

_NAME = re.compile(r"\d{8}")
_RTC = re.compile(r"RTC,\s*(\d{4})" + r",\s*(\d\d?)" * 5 + r"\b")
_CAM = re.compile(r"CAM,([01]?\d|2[0-3]),([0-5]?\d),([0-5]?\d),(\d{8})\.JPG", re.IGNORECASE)
_HOUR = dt.timedelta(hours=1)


def read(shot: Shot) -> Capture | None:
    if stamp := logged_time(shot, _read_log):
        return Capture("SenseCam", stamp)
    if _log_of(shot) and not shot.embedded.stamp:
        raise UnreadablePhotoError("SENSOR.CSV has no readable date and time for it")
    return None


def logged_time(shot: Shot, read_log: Callable[[OpenFolder, Path], Log]) -> Stamp | None:
    log = _log_of(shot)
    return shot.source.once(read_log, log).get(shot.path.stem) if log else None


def _log_of(shot: Shot) -> Path | None:
    return shot.source.once(_log_near, shot.folder) if _NAME.fullmatch(shot.path.stem) else None


def _log_near(source: OpenFolder, folder: Path) -> Path | None:
    return source.log_above(folder, "sensor.csv")


def _read_log(_: OpenFolder, log: Path) -> Log:
    sessions: list[tuple[dt.datetime, list[tuple[dt.timedelta, str]]]] = []
    for line in log_lines(log):
        if start := Stamp.from_digits(_RTC.search(line), "log", is_utc=False):
            sessions.append((start.time, []))
        elif sessions and (cam := _CAM.search(line)):
            clock = dt.timedelta(hours=int(cam[1]), minutes=int(cam[2]), seconds=int(cam[3]))
            sessions[-1][1].append((clock, cam[4]))
    return {name: stamp for session in sessions for name, stamp in _dated(*session).items()}


def _dated(start: dt.datetime, shots: list[tuple[dt.timedelta, str]]) -> Log:
    midnight = dt.datetime.combine(start, dt.time())
    before, stamps = start - midnight, {}
    for index, (clock, name) in enumerate(shots):
        after = shots[index + 1][0] if index + 1 < len(shots) else clock
        # One garbled hour between two sound lines must not pass for midnight.
        if abs(after - before) < _HOUR / 4 and abs(clock - before) > _HOUR / 2:
            continue
        if clock < before - _HOUR:
            midnight += dt.timedelta(days=1)
        before, stamps[name] = clock, Stamp(midnight + clock, "log")
    return stamps
