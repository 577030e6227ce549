"""How the patterns came about: silhouettes, and the map, curves and sweep of the paper's method."""

import math
from statistics import median

import polars as pl

from dayprint.report.plots import Axis, Plot, round_up
from dayprint.report.results import Row, WearerResults

MOST_CURVES = 8
_MOST_DOTS = 3000
_STEPS = 24
_LARGE = 340, 340
_BAND_HEIGHT = 44
_MOST_POINTS_ON_A_CURVE = 240
_MAP_MARGIN = 1.1
_CAPTION_RADIUS = 16


def diagnose(wearer: WearerResults, cards: list[Row]) -> Row:
    shown = [card["pattern"] for card in cards]
    return {
        "silhouettes": _silhouettes(wearer.tables["slots"]),
        "map": _map(wearer.tables["slot_map"]),
        "curves": _curves(wearer.tables["variance_curves"], shown[:MOST_CURVES]),
        "sweep": _sweep(wearer.tables["threshold_scores"]),
    }


def _silhouettes(slots: pl.DataFrame) -> dict[int, str]:
    """Each pattern's slots from best to worst, as an outline in a box from -100 to 100 across."""
    values = slots.select("pattern", "silhouette").drop_nulls().sort("silhouette", descending=True)
    outlines = {}
    for pattern, ordered in values.group_by("pattern").agg("silhouette").iter_rows():
        sampled = [ordered[int((step + 0.5) * len(ordered) / _STEPS)] for step in range(_STEPS)]
        stairs = "".join(f"H{value * 100:z.0f}v1" for value in sampled)
        outlines[pattern] = f"M0,0{stairs}H0z"
    return outlines


def _map(slots: pl.DataFrame) -> Row | None:
    if slots.is_empty():
        return None
    farthest = slots.select(pl.max_horizontal(pl.col("x", "y").abs()).max()).item()
    reach = round_up(_MAP_MARGIN * farthest)
    plot = Plot(Axis(-reach, reach), Axis(-reach, reach), *_LARGE)
    step = math.ceil(slots.height / _MOST_DOTS)
    groups = slots.gather_every(step).group_by("pattern").agg("x", "y").sort("pattern")
    dots = []
    # Patterns with the same labels at other hours lie on one spot, and share its caption.
    captions: dict[tuple[float, float], list[str]] = {}
    for pattern, xs, ys in groups.iter_rows():
        dots.append((pattern, plot.dots(xs, ys)))
        if pattern:
            spot = plot.x(median(xs)), plot.y(median(ys))
            near = [other for other in captions if math.dist(spot, other) < _CAPTION_RADIUS]
            captions.setdefault(near[0] if near else spot, []).append(str(pattern))
    return {"plot": plot, "step": step, "dots": dots, "captions": captions}


def _curves(curves: pl.DataFrame, patterns: list[int]) -> list[Row]:
    drawn = []
    for pattern in patterns:
        curve = curves.filter(pattern=pattern).sort("slots")
        if curve.is_empty():
            continue
        cut = curve.filter("cut")["slots"].first()
        curve = curve.gather_every(math.ceil(curve.height / _MOST_POINTS_ON_A_CURVE))
        across = Axis.around(curve["slots"])
        variance = Plot(across, Axis.around([*curve["variance"], *curve["smoothed"]]))
        lines = {
            name: variance.line(curve["slots"], curve[name]) for name in ("variance", "smoothed")
        }
        # The derivatives are far smaller than the variance, so each fills a band of its own scale.
        for name in ("slope", "curvature"):
            values = curve[name].fill_null(0)
            reach = Axis.around(values.abs()).high
            band = Plot(across, Axis(-reach, reach), height=_BAND_HEIGHT)
            lines[name] = band.line(curve["slots"], values)
        drawn.append({"pattern": pattern, "plot": variance, "cut": cut, **lines})
    return drawn


def _sweep(scores: pl.DataFrame) -> Row | None:
    if scores.height < 2:
        return None
    scores = scores.sort("threshold")
    names = ("score", "silhouette", "coverage")
    plot = Plot(
        Axis.around(scores["threshold"]),
        Axis.around(value for name in names for value in scores[name]),
        *_LARGE,
    )
    return {"plot": plot} | {name: plot.line(scores["threshold"], scores[name]) for name in names}
