"""What people do where. An activity is never found in a place that is not listed for it."""

from typing import NamedTuple

from dayprint.vocabulary.looks import OTHER

_CAFE = ("indoor", "restaurant or bar")
_HALL = ("indoor", "hall or corridor")
_HOME = ("indoor", "home")
_OFFICE = ("indoor", "office")
_SCHOOL = ("indoor", "school or cultural venue")
_SHOP = ("indoor", "shop")
_SPORT = ("indoor", "sport or leisure venue")
_TRANSPORT = ("indoor", "transport")
_WORKPLACE = ("indoor", "workplace")
_GARDEN = ("outdoor", "garden or farm")
_LANDMARK = ("outdoor", "landmark")
_NATURE = ("outdoor", "nature")
_PARK = ("outdoor", "park or sports ground")
_ROAD = ("outdoor", "road or station")
_SITE = ("outdoor", "industrial site")
_TERRACE = ("outdoor", "restaurant or bar")
_TOWN = ("outdoor", "town")

# Usual is what fills hours there, and so is the best guess when only the place is in view.
_USUAL = {
    "public transport": [_TRANSPORT],
    "driving": [_TRANSPORT],
    "walking outdoor": [_TOWN, _ROAD, _PARK, _NATURE],
    "walking indoor": [_HALL],
    "drinking together": [_CAFE, _TERRACE],
    "eating together": [_CAFE, _TERRACE, _HOME],
    "socializing": [_CAFE, _HOME],
    "reading": [_HOME],
    "TV": [_HOME],
    "cleaning and chores": [_HOME],
    "working": [_OFFICE, _HOME],
    "cooking": [_HOME],
    "shopping": [_SHOP],
    "talking": [_OFFICE, _HOME, _CAFE, _TERRACE, _TOWN],
    "resting": [_HOME],
}
_OCCASIONAL = {
    "walking outdoor": [_LANDMARK, _GARDEN, _SITE],
    "walking indoor": [_HOME, _OFFICE, _SCHOOL, _SHOP, _SPORT, _TRANSPORT, _WORKPLACE],
    "biking": [_TOWN, _ROAD, _PARK, _NATURE],
    "drinking together": [_HOME, _OFFICE, _GARDEN, _PARK],
    "eating together": [_OFFICE, _GARDEN, _PARK],
    "socializing": [_TERRACE, _GARDEN, _PARK, _TOWN, _HALL, _SPORT],
    "attending a seminar": [_SCHOOL, _OFFICE],
    "meeting": [_OFFICE, _SCHOOL, _WORKPLACE],
    "reading": [_OFFICE, _SCHOOL, _CAFE, _TRANSPORT, _PARK, _GARDEN],
    "cleaning and chores": [_GARDEN, _WORKPLACE],
    "working": [_SCHOOL, _CAFE, _WORKPLACE, _TRANSPORT],
    "shopping": [_TOWN],
    "talking": [_HALL, _SCHOOL, _WORKPLACE, _PARK, _GARDEN, _NATURE],
    "resting": [_TOWN, _ROAD, _PARK, _GARDEN, _NATURE],
    "mobile": [_HOME, _OFFICE, _HALL, _CAFE, _TERRACE, _TRANSPORT, _TOWN, _PARK],
    OTHER: [_HOME, _SCHOOL, _SPORT, _WORKPLACE, _PARK, _GARDEN, _NATURE, _LANDMARK, _SITE],
}
_RARE = {"public transport": [_ROAD], "plane": [_TRANSPORT], "cooking": [_WORKPLACE, _GARDEN]}


class Situation(NamedTuple):
    activity: str
    setting: str
    place: str
    rarity: int
    """0 for usual, 1 for occasional and 2 for rare."""


SITUATIONS = tuple(
    Situation(activity, setting, place, rarity)
    for rarity, places_of in enumerate((_USUAL, _OCCASIONAL, _RARE))
    for activity, places in places_of.items()
    for setting, place in places
)
ON_THE_MOVE = {"walking outdoor": 1, "walking indoor": 1, "biking": 1, "shopping": 0.5}
"""Activities in which one view does not last, by the share of their time in motion."""
WITH_SOMEONE = ("talking", "socializing", "meeting")
ONLY_SCENE = {"driving": "car_interior", "plane": "airplane_cabin"}
