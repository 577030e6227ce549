"""Survey sampling of worn time: draw photos, and learn from their codes what all of them show."""

from dayprint.survey.drawing import chances_by_round, draw_round

__all__ = ["chances_by_round", "draw_round"]
