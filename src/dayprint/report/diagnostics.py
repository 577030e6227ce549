"""How the patterns came about: silhouettes, and the map, curves and sweep of the paper's method."""

import math
from statistics import median

import polars as pl

from dayprint.report.plots import Plot, Scale, round_up
from dayprint.report.wearer import Row, Wearer

MOST_CURVES = 8
_MOST_DOTS = 3000
_STEPS = 24
_LARGE = 340, 340


def diagnose(wearer: Wearer, cards: list[Row]) -> Row:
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
        steps = (int((step + 0.5) * len(ordered) / _STEPS) for step in range(_STEPS))
        outlines[pattern] = "M0,0" + "".join(f"H{ordered[i] * 100:z.0f}v1" for i in steps) + "H0z"
    return outlines


def _map(slots: pl.DataFrame) -> Row | None:
    if slots.is_empty():
        return None
    reach = round_up(1.1 * slots.select(pl.max_horizontal(pl.col("x", "y").abs()).max()).item())
    plot = Plot(Scale(-reach, reach), Scale(-reach, reach), *_LARGE)
    step = -(-slots.height // _MOST_DOTS)
    groups = slots.gather_every(step).group_by("pattern").agg("x", "y").sort("pattern")
    dots = []
    # Patterns with the same labels at other hours lie on one spot, and share its caption.
    captions: dict[tuple[float, float], list[str]] = {}
    for pattern, xs, ys in groups.iter_rows():
        dots.append((pattern, plot.dots(xs, ys)))
        if pattern:
            spot = plot.x(median(xs)), plot.y(median(ys))
            near = next((other for other in captions if math.dist(spot, other) < 16), spot)
            captions.setdefault(near, []).append(str(pattern))
    return {"plot": plot, "step": step, "dots": dots, "captions": captions}


def _curves(curves: pl.DataFrame, patterns: list[int]) -> list[Row]:
    drawn = []
    for pattern in patterns if curves.height else []:
        curve = curves.filter(pattern=pattern).sort("slots")
        if curve.is_empty():
            continue
        cut = curve.filter("cut")["slots"].first()
        curve = curve.gather_every(-(-curve.height // 240))
        across = Scale.around(curve["slots"])
        variance = Plot(across, Scale.around([*curve["variance"], *curve["smoothed"]]))
        lines = {
            name: variance.line(curve["slots"], curve[name]) for name in ("variance", "smoothed")
        }
        # The derivatives are far smaller than the variance, so each fills a band of its own scale.
        for name in ("slope", "curvature"):
            values = curve[name].fill_null(0)
            reach = Scale.around(values.abs()).high
            lines[name] = Plot(across, Scale(-reach, reach), height=44).line(curve["slots"], values)
        drawn.append({"pattern": pattern, "plot": variance, "cut": cut, **lines})
    return drawn


def _sweep(scores: pl.DataFrame) -> Row | None:
    if scores.height < 2:
        return None
    scores = scores.sort("threshold")
    names = ("score", "silhouette", "coverage")
    plot = Plot(
        Scale.around(scores["threshold"]),
        Scale.around(value for name in names for value in scores[name]),
        *_LARGE,
    )
    return {"plot": plot} | {name: plot.line(scores["threshold"], scores[name]) for name in names}
