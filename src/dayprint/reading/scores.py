"""How well a photo fits each situation, and how situations follow one another."""

import numpy as np
import polars as pl

from dayprint import fields
from dayprint.reading.chain import Floats
from dayprint.vocabulary.looks import ACTIVITY_LOOKS, PLACE_LOOKS
from dayprint.vocabulary.situations import ON_THE_MOVE, SITUATIONS, WITH_SOMEONE

STRAY = 0.03
"""The chance that a photo shows something unrelated, which bounds what one photo can prove."""
OCCASIONAL = 0.15
"""How likely an occasional situation is, beside a usual one, and a rare one beside that."""
DOUBT = 0.3
"""What each degree of rarity costs at every step, since a misread view is misread throughout."""
UNSEEN = 0.5
"""How much of a conversation passes with nobody in view."""
SAME_PLACE = 10
"""How much likelier the next situation is for being in the same place."""

ACTIVITY = np.array([list(ACTIVITY_LOOKS).index(one.activity) for one in SITUATIONS])
PLACE = np.array([list(PLACE_LOOKS).index((one.setting, one.place)) for one in SITUATIONS])
MOVING = np.array([ON_THE_MOVE.get(one.activity, 0) for one in SITUATIONS])
_SOCIAL = np.array([one.activity in WITH_SOMEONE for one in SITUATIONS])
_INDOOR = np.array([one.setting == "indoor" for one in SITUATIONS])
_RARITY = np.array([one.rarity for one in SITUATIONS], np.float32)

_prior = OCCASIONAL**_RARITY
_moves = _prior[:, None] * np.where(PLACE[:, None] == PLACE, SAME_PLACE, 1)
FIRST = np.log(_prior / _prior.sum())
MOVES = np.log(_moves / _moves.sum(axis=0))


def situation_scores(evidence: pl.DataFrame) -> Floats:
    """Log-likelihoods: a row for each photo, and a column for each of SITUATIONS."""
    activity, place = (
        evidence[fields.ACTIVITY.name].to_numpy(),
        evidence[fields.PLACE.name].to_numpy(),
    )
    say, indoor, near = np.hsplit(evidence.select("say", "indoor", "person_near").to_numpy(), 3)
    # A view of the room fits whatever is done there, and a close-up of the doing fits any room.
    doing = bounded_log(activity[:, ACTIVITY] + place[:, PLACE])
    where = bounded_log(place + activity.mean(axis=1, keepdims=True))[:, PLACE]
    # Sky and ceiling have no say on the rest, but do tell outdoors from indoors.
    setting = np.log(np.where(_INDOOR, indoor, 1 - indoor) + STRAY)
    someone = np.log(np.minimum(near + UNSEEN, 1)) * _SOCIAL
    return np.asarray(say * (doing + where) + setting + someone - DOUBT * _RARITY)


def bounded_log(likelihoods: Floats) -> Floats:
    return np.asarray(np.log(likelihoods / likelihoods.mean(axis=1, keepdims=True) + STRAY))
