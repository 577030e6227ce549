"""What a study may choose about grouping faces and counting interactions."""

from typing import Annotated

from pydantic.dataclasses import dataclass

from dayprint.timeline import MINUTES_A_DAY
from dayprint.validation import STRICT, number, one_of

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


@dataclass(frozen=True, config=STRICT)
class SocialSettings:
    grouping: Annotated[str, one_of(GROUPINGS)] = "tracks"
    """All after `paper` are the baselines that the paper compares. Only `tracks` uses events."""
    min_minutes: Annotated[float, number(0, MINUTES_A_DAY)] = 3.0
    """The shortest interaction, from first sighting to last."""
    gap_minutes: Annotated[float, number(0, MINUTES_A_DAY)] = 15.0
    """The longest gap between sightings that is bridged. At a table or in a car, twice this."""
    cut: Annotated[float, number(0, 1)] | None = None
    """The cosine distance up to which groups join; by default the descriptor's own."""
