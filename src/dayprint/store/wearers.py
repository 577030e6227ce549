"""The wearers of a study."""

import json
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from dayprint.errors import InputError, ZoneNeededError
from dayprint.sources import Clock, Design
from dayprint.store.database import Part, utc_now
from dayprint.text import folded

TOUCH = "UPDATE wearers SET revision = revision + 1, read = NULL, assigned = NULL"
_MOST_NAMED = 20


@dataclass(frozen=True)
class Wearer:
    name: str
    clock: Clock = field(default_factory=Clock)
    design: Design = field(default_factory=dict, hash=False)
    """From a roster: the columns that `compare_by` names."""
    id: int = 0
    """0 until the wearer is stored."""
    revision: int = 0
    """Goes up with every change that can alter a result, but for decisions about people."""
    people_issued: int = 0
    read: str | None = None
    """What the stored readings rest on; None if photos or schemes have changed since."""
    assigned: str | None = None
    """What the stored people rest on; None if photos have changed since."""
    signed_off: str | None = None
    corrections: int = 0
    """How many of the revisions changed nothing but corrections."""

    def timed(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Add the wall-clock `time` and the `utc_offset` to rows that have the CLOCK columns."""
        try:
            return self.clock.timed(frame)
        except ZoneNeededError as error:
            raise ZoneNeededError(f"{self.name}: {error}") from None


class Wearers(Part):
    def all(self) -> list[Wearer]:
        rows = self._db.execute(
            "SELECT name, zone, clock, design, id, revision, people_issued, read, assigned, "
            "signed_off, corrections FROM wearers ORDER BY name"
        )
        return [
            Wearer(name, Clock.from_record(zone, json.loads(clock)), _design(design), *rest)
            for name, zone, clock, design, *rest in rows
        ]

    def find(self, name: str) -> Wearer | None:
        """Case and spacing do not count, or a slip of the finger would make a second wearer."""
        return next((one for one in self.all() if folded(one.name) == folded(name)), None)

    def one(self, name: str | None) -> Wearer:
        """The wearer called `name`, which may be left out only if there is just one."""
        if name is not None and (found := self.find(name)):
            return found
        wearers = self.all()
        if not wearers:
            raise InputError("The study has no wearer yet.")
        if name is None and len(wearers) == 1:
            return wearers[0]
        fault = "Name one with --wearer" if name is None else f"No wearer is called {name!r}"
        names = ", ".join(one.name for one in wearers[:_MOST_NAMED])
        more = ", …" if len(wearers) > _MOST_NAMED else ""
        raise InputError(f"The study's wearers are {names}{more}. {fault}.")

    def chosen(self, name: str | None) -> list[Wearer]:
        """That one, or else all."""
        return self.all() if name is None else [self.one(name)]

    def save(self, wearer: Wearer) -> Wearer:
        """Store the name and the clock."""
        row = (wearer.clock.zone, json.dumps(wearer.clock.as_record()), wearer.name)
        if wearer.id:
            self._db.execute("UPDATE wearers SET zone = ?, clock = ? WHERE name = ?", row)
        else:
            self._db.execute("INSERT INTO wearers (zone, clock, name) VALUES (?, ?, ?)", row)
        return self.one(wearer.name)

    def save_design(self, wearer: Wearer, design: Design) -> None:
        text = json.dumps(design, default=datetime.isoformat, sort_keys=True)
        self._db.execute("UPDATE wearers SET design = ? WHERE id = ?", (text, wearer.id))

    def touch(self, wearer: Wearer) -> None:
        """Note that the wearer's photos have changed, and so their people and results must."""
        self._db.execute(f"{TOUCH} WHERE id = ?", (wearer.id,))

    def touch_results(self, wearer: Wearer) -> None:
        """Note a change that cannot alter who is who, such as a label."""
        self._db.execute("UPDATE wearers SET revision = revision + 1 WHERE id = ?", (wearer.id,))

    def note_read(self, wearer: Wearer, basis: str | None) -> None:
        self._db.execute("UPDATE wearers SET read = ? WHERE id = ?", (basis, wearer.id))

    def note_assigned(self, wearer: Wearer, basis: str, people_issued: int) -> None:
        self._db.execute(
            "UPDATE wearers SET assigned = ?, people_issued = ? WHERE id = ?",
            (basis, people_issued, wearer.id),
        )

    def note_signed_off(self, wearer: Wearer) -> None:
        self._db.execute("UPDATE wearers SET signed_off = ? WHERE id = ?", (utc_now(), wearer.id))

    def delete(self, wearer: Wearer) -> None:
        self._db.execute("DELETE FROM wearers WHERE id = ?", (wearer.id,))


def _design(text: str) -> Design:
    time = datetime.fromisoformat
    return {
        column: [(time(start), time(end), value) for start, end, value in spans]
        for column, spans in json.loads(text).items()
    }
