"""Vicon Revue: laid out like a SenseCam, but each CAM line of the log carries its own date."""

import re
from pathlib import Path

from dayprint.sources.cameras.sensecam import Log, logged_time
from dayprint.sources.shots import Capture, OpenFolder, Shot, log_lines
from dayprint.sources.stamps import Stamp

_CAM = re.compile(r"CAM,(\d{4})/(\d\d)/(\d\d) (\d\d):(\d\d):(\d\d),(\d{8})\.JPG", re.IGNORECASE)


def read(shot: Shot) -> Capture | None:
    stamp = logged_time(shot, _read_log)
    return Capture("Vicon Revue", stamp) if stamp else None


def _read_log(_: OpenFolder, log: Path) -> Log:
    lines = filter(None, map(_CAM.search, log_lines(log)))
    return {cam[7]: at for cam in lines if (at := Stamp.from_digits(cam, "log", is_utc=False))}
