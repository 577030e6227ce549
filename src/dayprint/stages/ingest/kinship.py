"""The one rule for what a source is to a wearer who has data already.

It is an earlier source, corrected; or more of the same wearer's; or something else. Folders and
tables bring their `Resemblance`, and neither decides. Where that cannot be told and data would go
or be misassigned, the import stops.
"""

from dataclasses import dataclass, field
from enum import Enum, auto

import polars as pl

from dayprint.errors import InputError
from dayprint.stages.ingest.options import SourceOptions
from dayprint.store import Wearer
from dayprint.text import counted

DEFAULT_WEARER = "wearer"
# How much must agree for a source to be known again. Both are set by judgement: two people's
# diaries share some entries, and a card may keep a few photos of its last wearer.
MOSTLY = 2 / 3
HALF = 0.5
"""Enough where no wearer was ever named, since such a study never had to tell people apart."""


class Kinship(Enum):
    CORRECTED = auto()
    """What the earlier source had, and this one lacks, goes."""
    MORE = auto()
    """Nothing goes."""


@dataclass(frozen=True)
class Resemblance:
    """How a source compares with the wearer's earlier source that is most like it."""

    path: str
    adds: int = 0
    """Photos or rows that the wearer does not have."""
    alters: int = 0
    """Those that the wearer has, and to which it gives other content."""
    agreement: float = 0.0
    """The share of the earlier source that it repeats, where it could."""
    is_same_place: bool = False
    overlaps: bool = False
    """Whether the two speak of the same times, and not just of the same days."""
    has_it_all: bool = False
    """Whether it has every row and column of the earlier table, whatever their labels."""
    lacks: pl.Series = field(default_factory=pl.Series)
    """The times of what would go, were it the earlier source corrected."""
    lacks_in_all: pl.Series = field(default_factory=pl.Series)
    """Of what would go with --replace, which also drops days that a table no longer has."""
    lacks_columns: tuple[str, ...] = ()
    is_doubtful: bool = False
    """Whether even the very same source, corrected, may not mean what it lacks to go."""


def judge(
    evidence: Resemblance, wearer: Wearer, options: SourceOptions, *, must_show_whose: bool
) -> Kinship:
    """`must_show_whose` where nobody has said whose the source is, and the wearer has data."""
    is_known = is_recognised(evidence.agreement, wearer)
    is_next_version = evidence.is_same_place and (is_known or evidence.overlaps)
    takes_away = len(evidence.lacks) or evidence.lacks_columns or options.replace
    if must_show_whose and not is_known and (evidence.adds or evidence.alters or takes_away):
        raise InputError(_not_shown_whose(evidence, wearer))
    if options.replace:
        return Kinship.CORRECTED
    if options.add:
        return Kinship.MORE
    if not takes_away:
        is_next = is_known or is_next_version or evidence.has_it_all
        return Kinship.CORRECTED if is_next else Kinship.MORE
    if is_next_version and not evidence.is_doubtful:
        return Kinship.CORRECTED
    raise InputError(
        f"It cannot be told whether {evidence.path} corrects what {wearer.name} has, or adds to "
        f"it. Give --replace to drop {_what_would_go(evidence)}, or --add to keep everything."
    )


def is_recognised(agreement: float, wearer: Wearer) -> bool:
    return agreement >= (HALF if wearer.name == DEFAULT_WEARER else MOSTLY)


def in_words(times: pl.Series, noun: str) -> str:
    """Such as "480 rows, from 2026-03-02 09:00 to 2026-03-02 16:59"."""
    first, last = times.sort().gather([0, -1])
    return f"{counted(len(times), noun)}, from {first:%F %H:%M} to {last:%F %H:%M}"


def _what_would_go(evidence: Resemblance) -> str:
    going = [in_words(evidence.lacks_in_all, "row")] if len(evidence.lacks_in_all) else []
    return " and ".join(going + [f"the stored {name}" for name in evidence.lacks_columns])


def _not_shown_whose(evidence: Resemblance, wearer: Wearer) -> str:
    lost = evidence.alters + len(evidence.lacks)
    at_stake = f" It would replace {lost:,} of their photos or rows." if lost else ""
    return (
        f"Nothing shows that {evidence.path} is {wearer.name}'s, whom the study already has."
        f"{at_stake} Say whose it is: --wearer {wearer.name}, or --wearer with another name."
    )
