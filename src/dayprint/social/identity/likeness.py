"""How far a face's descriptor can be believed, and how alike that leaves two faces.

Evidence is measured in cosines beyond the descriptor's cut.

Every number here is fitted, as `calibration` explains.
"""

import numpy as np
import polars as pl

from dayprint.social.identity.vectors import Floats

JOINING_COST = 0.1
"""The evidence that any join must overcome. One chance likeness between two faces is not enough."""

# Over each range, a measure goes from making the descriptor worthless to costing it nothing.
SCORE_RANGE = (0.6, 0.9)
SHARPNESS_RANGE = (0, 0.3)
HEIGHT_RANGE = (0, 50)  # In pixels.
RELATIVE_LENGTH_RANGE = (0.3, 0.9)
PROFILE_YAW = 1.5
PROFILE_LOSS = 0.3
"""The share of its quality that a face loses by turning as far as `PROFILE_YAW`."""
LEAST_QUALITY = 0.05

# A box ends at the photo's edge, so its shape there tells how much of the face is in view.
EDGE_MARGIN = 0.1  # In face heights.
WHOLE_FACE_ASPECT = 1.3
IN_VIEW_RANGE = (0.6, 0.8)
CUT_OFF_LOSS = 0.7

BLUR_PENALTY = 0.65
"""A model gives any two blurs a likeness that they have not earned."""

# At one cut for all, look-alikes with many clear photos are merged while profiles stay apart.
# A pair's clarity is the product of its two qualities.
STRICTNESS_PER_CLARITY = 0.35
CLARITY_AT_CUT = 0.68
"""Clearer pairs must be nearer than the cut, and others may be farther."""
MOST_LENIENT_CLARITY = 0.6


def face_quality(relative_length: pl.Expr) -> pl.Expr:
    """From `LEAST_QUALITY` to 1, for a frame of faces. One bad measure spoils the others."""
    turn = _ramp(pl.col("yaw").abs(), 0, PROFILE_YAW)
    merit = (
        _ramp(pl.col("score"), *SCORE_RANGE)
        * _ramp(pl.col("sharpness"), *SHARPNESS_RANGE)
        * _ramp(pl.col("h"), *HEIGHT_RANGE)
        * _ramp(relative_length, *RELATIVE_LENGTH_RANGE)
        * (1 - PROFILE_LOSS * turn)
        * (1 - CUT_OFF_LOSS * _cut_off())
    )
    return LEAST_QUALITY + (1 - LEAST_QUALITY) * merit


def pairwise_likeness(vectors: Floats, quality: Floats, cut: float) -> Floats:
    """Above 0 where two faces, or two groups' weighted means, look like one person."""
    likeness = vectors @ vectors.T - (1 - cut)
    clarity = np.outer(quality, quality).clip(MOST_LENIENT_CLARITY)
    likeness -= STRICTNESS_PER_CLARITY * (clarity - CLARITY_AT_CUT)
    likeness -= BLUR_PENALTY * np.outer(1 - quality, 1 - quality)
    return np.asarray(likeness)


def _cut_off() -> pl.Expr:
    """From 0 for a whole face to 1 for one that the photo's edge has halved."""
    x, y, w, h = (pl.col(name) for name in "xywh")
    to_edge = pl.min_horizontal(x, y, pl.col("width") - x - w, pl.col("height") - y - h)
    stretch = h / w / WHOLE_FACE_ASPECT
    in_view = pl.min_horizontal(stretch, 1 / stretch)
    return (to_edge < EDGE_MARGIN * h) * (1 - _ramp(in_view, *IN_VIEW_RANGE))


def _ramp(value: pl.Expr, low: float, high: float) -> pl.Expr:
    """0 up to `low`, 1 from `high`, and a straight line between."""
    return ((value - low) / (high - low)).clip(0, 1)
