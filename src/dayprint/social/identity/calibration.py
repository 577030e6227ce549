"""What the distances between descriptors mean, for each face model.

"Fitted", here and in the modules that group faces, means chosen with SFace and Intel's descriptor
on the real day, the wearable tracks, LFW, CFP and worse copies of them. docs/benchmarks/people.md
says how. `python -m benchmarks.faces` scores a change.
"""

from dataclasses import dataclass
from typing import NamedTuple


class PearsonLimits(NamedTuple):
    """Mean correlations within a group. The paper's 0.4, 0.7 and 0.8 fit OpenFace only."""

    drop_group_below: float
    drop_member_below: float
    keep_all_above: float


@dataclass(frozen=True)
class Calibration:
    face_length: int
    """How many of a descriptor's numbers describe the face. Whatever follows is the outfit."""
    cut: float
    """The mean cosine distance up to which two groups are one person."""
    sitting_leniency: float
    """A sitting has few people, so its poor faces may be this much farther apart than the cut."""
    trust: float
    """From 0 to 1: how far two clear faces decide, with no regard to time and clothes."""
    pearson: PearsonLimits
    picture_distance: float
    """Sightings nearer to each other than this show a picture, not a living face."""


CALIBRATIONS = {
    # Fitted. `python -m benchmarks.faces_posters` scores the picture distance.
    "intel": Calibration(
        face_length=256,
        cut=0.68,
        sitting_leniency=0.2,
        trust=1.0,
        pearson=PearsonLimits(0.2, 0.35, 0.5),
        picture_distance=0.16,
    ),
    # Fitted likewise, to the block-quantised file. The full-precision one was not measured.
    "sface": Calibration(
        face_length=128,
        cut=0.64,
        sitting_leniency=0.25,
        trust=1.0,
        pearson=PearsonLimits(0.3, 0.4, 0.5),
        picture_distance=0.19,
    ),
    # The cut was chosen with the whole real day in view. The other distances were not fitted.
    "basic": Calibration(
        face_length=768,
        cut=0.46,
        sitting_leniency=0.25,
        trust=0.6,
        pearson=PearsonLimits(0.4, 0.5, 0.6),
        picture_distance=0.1,
    ),
}
