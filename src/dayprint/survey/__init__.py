"""Survey sampling of worn time: draw photos, and learn from their codes what all of them show."""

from dayprint.survey.answers import verdicts, with_chances
from dayprint.survey.drawing import chances_by_round, draw_round
from dayprint.survey.minutes import estimate_minutes

__all__ = ["chances_by_round", "draw_round", "estimate_minutes", "verdicts", "with_chances"]
