"""Autographer: `B00000003_21I88H_20180102_121239E.jpg` is local; a table has the offset."""

import re
from dataclasses import replace
from pathlib import Path

from dayprint.sources.shots import DATE_DIGITS, TIME_DIGITS, Capture, OpenFolder, Shot, log_lines
from dayprint.sources.stamps import offset_seconds

_NAME = re.compile(rf"B\d{{8}}_[0-9A-Z]+_{DATE_DIGITS}_{TIME_DIGITS}", re.IGNORECASE)
_ROW = re.compile(r"[\d-]{10}T[\d:]{8}([+-][\d:]{4,5})\s*,\s*(\w+)")


def read(shot: Shot) -> Capture | None:
    name, stamp = _NAME.search(shot.path.stem), shot.named_time(_NAME)
    if not (name and stamp):
        return None
    offset = shot.source.once(_offsets_near, shot.folder).get(name[0].upper())
    return Capture("Autographer", replace(stamp, offset=offset))


def _offsets_near(source: OpenFolder, folder: Path) -> dict[str, int | None]:
    table = source.log_above(folder, "image_table.txt")
    return source.once(_offsets, table) if table else {}


def _offsets(_: OpenFolder, table: Path) -> dict[str, int | None]:
    rows = filter(None, map(_ROW.match, log_lines(table)))
    return {row[2].upper(): offset_seconds(row[1]) for row in rows}
