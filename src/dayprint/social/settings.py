"""What a study may choose about grouping faces and counting interactions."""

from dataclasses import dataclass

from dayprint.errors import InputError

GROUPINGS = (
    "tracks",
    "paper",
    "mean-shift",
    "spectral",
    "single",
    "complete",
    "ward",
    "euclidean",
    "manhattan",
)


@dataclass(frozen=True)
class SocialSettings:
    grouping: str = "tracks"
    """One of `GROUPINGS`. All after `paper` are the baselines that the paper compares."""
    min_minutes: float = 3.0
    """The shortest interaction, from first sighting to last."""
    gap_minutes: float = 15.0
    """The longest gap between sightings that is bridged."""
    cut: float | None = None
    """The cosine distance up to which groups join; by default the descriptor's own."""

    def __post_init__(self) -> None:
        if self.grouping not in GROUPINGS:
            raise InputError(
                f"No grouping is called {self.grouping!r}: use {', '.join(GROUPINGS)}."
            )
        _check("The shortest interaction, in minutes,", self.min_minutes, 1440)
        _check("The bridged gap, in minutes,", self.gap_minutes, 1440)
        if self.cut is not None:
            _check("The cut, a cosine distance,", self.cut, 1)


def _check(what: str, value: object, most: float) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
        raise InputError(f"{what} must be a number from 0 to {most}, not {value!r}.")
