"""What goes when something is forgotten, and how the command and the app say so."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

import polars as pl

from dayprint.edits.forgetting_people import ForgottenPerson
from dayprint.store import Range, Store, Wearer, Which
from dayprint.text import counted


@dataclass(frozen=True)
class Forgotten:
    """What goes, or went."""

    wearer: str
    photos: int
    """With the `rows`."""
    faces: int
    first: datetime | None
    last: datetime | None
    codes: int = 0
    """Rows of tables that lie on photos as codes, and go too."""
    closed: Range | None = None
    """The range that no import will fill."""
    unseen: timedelta = timedelta()
    """How much of that range the study has no photos of."""
    decisions: int = 0
    """Those about people or faces of which nothing stays, which go too."""
    person: ForgottenPerson | None = None
    rows: int = 0
    """Those of label tables, which stand in for photos."""
    left_out: dict[str, int] = field(default_factory=dict)
    """By reason, how many of the `photos` no result counts."""
    pattern_names: list[str] = field(default_factory=list)
    """Those that were given to no photo that stays, and go too."""

    @property
    def amount(self) -> str:
        """Such as “3 photos and 2 rows”."""
        counts = {"photo": self.photos - self.rows, "row": self.rows}
        return " and ".join(counted(n, noun) for noun, n in counts.items() if n) or "0 photos"

    def about_left_out(self) -> list[str]:
        return [
            f"That includes {count:,} that no result counts: {reason}."
            for reason, count in self.left_out.items()
        ]

    def about_names(self) -> list[str]:
        said = [
            f"The pattern name “{name}” is deleted, with all that it was given to."
            for name in self.pattern_names
        ]
        if self.person:
            said += [f"“{old}” becomes “{new}”." for old, new in self.person.reworded.items()]
            if self.person.still_named_in:
                said.append(f"Their name stays in: {'; '.join(self.person.still_named_in)}.")
        return said


def left_out_among(store: Store, wearer: Wearer, ids: pl.Series) -> dict[str, int]:
    left_out = store.photos.read(wearer, Which.LEFT_OUT, "id", "set_aside")
    reasons = left_out.filter(pl.col("id").is_in(ids.implode()))["set_aside"]
    return dict(sorted(reasons.fill_null("unreadable").value_counts().iter_rows()))


def pattern_names_within(store: Store, wearer: Wearer, ids: pl.Series) -> list[str]:
    is_all_within = pl.col("id").is_in(ids.implode()).all().over("name")
    return sorted(store.labels.pattern_names(wearer).filter(is_all_within)["name"].unique())
