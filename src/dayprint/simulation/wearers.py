"""Who is simulated: the demo's three wearers, and lives drawn at random for benchmarks."""

import numpy as np
import polars as pl

from dayprint.simulation.camera import Camera
from dayprint.simulation.lives import EVERY_DAY, Habit, Life, Situation, simulate

WEEKDAYS, WEEKENDS = (0, 1, 2, 3, 4), (5, 6)

BREAKFAST = Situation("kitchen", "drinking/eating alone", ("cup", "bowl", "spoon"))
COOKING = Situation("kitchen", "cooking", ("oven", "knife", "bowl", "sink"))
DINNER = Situation("dining_room", "eating together", ("person", "dining table", "fork"))
CHORES = Situation("utility_room", "cleaning and chores", ("sink", "bottle"))
TELEVISION = Situation("living_room", "TV", ("tv", "couch", "remote"))
READING = Situation("living_room", "reading", ("book", "couch"))
PHONE = Situation("bedroom", "mobile", ("cell phone", "bed"))
REST = Situation("bedroom", "resting", ("bed",))
HOMEWORK = Situation("home_office", "working", ("laptop", "cup"))
DESK = Situation("office", "working", ("laptop", "keyboard", "mouse", "cup"))
MEETING = Situation("conference_room", "meeting", ("person", "chair", "laptop"))
CANTEEN = Situation("cafeteria", "eating together", ("person", "dining table", "bottle"))
LECTURE = Situation("lecture_room", "attending a seminar", ("person", "chair"))
LIBRARY = Situation("library/indoor", "reading", ("book", "laptop", "chair"))
TRAIN = Situation("train_interior", "public transport", ("person", "backpack", "cell phone"))
CAR = Situation("car_interior", "driving", ("car", "traffic light"))
BICYCLE = Situation("street", "biking", ("bicycle", "car"))
STREET = Situation("street", "walking outdoor", ("person", "car"))
PARK = Situation("park", "walking outdoor", ("dog", "bench"))
HIKE = Situation("mountain_path", "walking outdoor", ("person", "backpack"))
SHOP = Situation("supermarket", "shopping", ("person", "bottle", "apple"))
CAFE = Situation("coffee_shop", "drinking together", ("person", "cup", "dining table"))
PUB = Situation("pub/indoor", "socializing", ("person", "wine glass", "bottle"))
GARDEN = Situation("yard", "cleaning and chores", ("potted plant",))
VISIT = Situation("living_room", "talking", ("person", "couch", "cup"))
AIRPORT = Situation("airport_terminal", "walking indoor", ("person", "suitcase"))
SLEEP = Situation("bedroom", "sleeping", ("bed",))
FLIGHT = Situation("airplane_cabin", "plane", ("person", "chair"))

SITUATIONS = (
    *(BREAKFAST, COOKING, DINNER, CHORES, TELEVISION, READING, PHONE, REST, HOMEWORK, DESK),
    *(MEETING, CANTEEN, LECTURE, LIBRARY, TRAIN, CAR, BICYCLE, STREET, PARK, HIKE, SHOP, CAFE),
    *(PUB, GARDEN, VISIT, AIRPORT),
)


def demo_cohort() -> pl.DataFrame:
    """Three weeks of three simulated wearers, as a label table."""
    lives = {
        "simulated-office-worker": _office_worker(),
        "simulated-student": _student(),
        "simulated-retiree": _retiree(),
    }
    camera = Camera(interval=60, error=0.15, steadiness=10, repeated=0.5, gaps_per_day=0.6)
    return pl.concat(
        simulate(life, 21, seed, camera).select(pl.lit(name).alias("wearer"), pl.exclude("habit"))
        for seed, (name, life) in enumerate(lives.items())
    )


def random_life(seed: int, *, routine: bool = True) -> Life:
    """Habits of half an hour to four hours, some on certain days only; or no habits at all.

    A situation can be the stuff of two habits, and of free time too. Some pastimes are far
    commoner than others.
    """
    rng = np.random.default_rng(seed)
    worn = (rng.uniform(6.5, 8.5), rng.uniform(21, 23))
    order = [SITUATIONS[i] for i in rng.permutation(len(SITUATIONS))]
    own, others = order[:10], order[8:]
    pastimes = tuple(others[i] for i in np.minimum(rng.geometric(0.12, 60), len(others)) - 1)
    calendars = [EVERY_DAY] * 3 + [WEEKDAYS] * 4 + [(0, 2, 4)]
    habits: list[Habit] = []
    start = worn[0] + rng.uniform(0.25, 1)
    while routine and (end := start + rng.choice([0.5, 0.75, 1, 1, 1.5, 2, 3, 4])) < worn[1]:
        # The same situation twice in a row would be one habit.
        choices = [s for s in own if not habits or s != habits[-1].situation]
        weekdays = calendars[rng.integers(len(calendars))]
        situation = choices[rng.integers(len(choices))]
        habits.append(Habit(situation, start, end, weekdays, chance=rng.uniform(0.75, 1)))
        start = end + rng.choice([0, 0, 0.5, 1, 2])
    return Life(tuple(habits), pastimes, worn)


def life_at_home(seed: int) -> Life:
    """Round the clock, from noon to noon. Five habits are listed last, after ten mere leanings.

    A leaning is a pastime that is a little commoner at one time of day, give or take two hours.
    """
    rng = np.random.default_rng(seed)
    pastimes = (READING, READING, READING, CHORES, PHONE, COOKING, HOMEWORK, SHOP, VISIT, GARDEN)
    leanings = [
        Habit(situation, start, start + rng.uniform(0.5, 1.5), chance=0.6, jitter=120)
        for situation, start in zip(pastimes, rng.choice([13, 15, 17, 19, 33, 34], 10), strict=True)
    ]
    habits = (
        Habit(PARK, 14, 15.5, chance=0.8),
        Habit(DINNER, 18, 19),
        Habit(TELEVISION, 20.5, 23.5),
        Habit(BREAKFAST, 31.2, 32.2),
        Habit(SLEEP, 23.2, 31.2, chance=1),
    )
    return Life(
        (*leanings, *habits), pastimes, (12, 36), 25, worn_jitter=0, pastime_minutes=(5, 50)
    )


def life_without_hours() -> Life:
    """Three spells of work on most days, each at any hour; and a breakfast that keeps its time."""
    work = Habit(HOMEWORK, 14, 15.5, chance=0.75, jitter=300)
    pastimes = (PHONE, READING, CHORES, COOKING, SHOP, STREET, REST, TELEVISION, CAFE, VISIT)
    return Life((work, work, work, Habit(BREAKFAST, 7.2, 8)), pastimes)


def _people(role: str, *numbers: int) -> tuple[str, ...]:
    return tuple(f"{role} {number}" for number in numbers)


def _office_worker() -> Life:
    partner = _people("relative", 1)
    habits = (
        Habit(BREAKFAST, 7.1, 7.9, chance=1),
        Habit(DESK, 8.6, 12.7, WEEKDAYS, chance=1),
        Habit(DESK, 13.2, 17.4, WEEKDAYS, chance=1),
        Habit(TRAIN, 8, 8.8, WEEKDAYS, chance=1),
        Habit(CANTEEN, 12.5, 13.4, WEEKDAYS, 1, _people("colleague", 1, 2, 3)),
        Habit(MEETING, 15, 16, (1, 3), 1, _people("colleague", 1, 2, 4, 5, 6)),
        Habit(TRAIN, 17.3, 18.1, WEEKDAYS, chance=1),
        Habit(PARK, 10.5, 12, WEEKENDS, 1, partner),
        Habit(DINNER, 19.3, 20.2, company=partner),
        Habit(TELEVISION, 20.6, 22.3, chance=0.8),
    )
    trip = (
        Habit(AIRPORT, 7, 10, chance=1),
        Habit(FLIGHT, 9.5, 13, chance=1),
        Habit(LECTURE, 13.5, 18, chance=1, company=_people("colleague", 7, 8)),
        Habit(PUB, 19, 22, chance=1, company=_people("colleague", 7, 8, 9)),
    )
    pastimes = (PHONE, READING, CHORES, COOKING, SHOP, STREET, REST)
    return Life(habits, pastimes, (7, 22.5), 10, {10: trip})


def _student() -> Life:
    habits = (
        Habit(LECTURE, 10, 12.5, (0, 1, 2, 3), company=_people("classmate", 1, 2)),
        Habit(BICYCLE, 9.3, 10, (0, 1, 2, 3)),
        Habit(CANTEEN, 13, 14, WEEKDAYS, 0.8, _people("classmate", 1, 2, 3, 4)),
        Habit(LIBRARY, 15, 18, WEEKDAYS, chance=0.75),
        Habit(CAFE, 15, 17, WEEKENDS, company=_people("friend", 1, 2, 5)),
        Habit(PUB, 20.5, 23.7, (2, 4, 5), company=_people("friend", 1, 2, 3, 4, 6, 7)),
    )
    hike = (Habit(HIKE, 9.5, 19, chance=1, company=_people("friend", 1, 2, 3)),)
    pastimes = (PHONE, HOMEWORK, TELEVISION, STREET, COOKING, SHOP, REST, BREAKFAST)
    return Life(habits, pastimes, (9, 23.8), 22, {15: hike})


def _retiree() -> Life:
    habits = (
        Habit(BREAKFAST, 6.6, 7.5, chance=1),
        Habit(PARK, 8, 9.3, chance=1),
        Habit(GARDEN, 10, 11.7, (0, 2, 3, 5)),
        Habit(SHOP, 10, 11, (1, 4), 1, _people("neighbour", 1)),
        Habit(COOKING, 12, 13, chance=1),
        Habit(REST, 13.7, 15),
        Habit(READING, 15.3, 17),
        Habit(VISIT, 15, 18, (6,), 1, _people("relative", 1, 2)),
        Habit(TELEVISION, 18.5, 21, chance=1),
    )
    outing = (
        Habit(CAR, 7.5, 11, chance=1),
        Habit(DINNER, 11, 16.5, chance=1, company=_people("relative", 1, 2, 3)),
        Habit(CAR, 16.5, 20, chance=1),
    )
    pastimes = (CHORES, PHONE, STREET, HOMEWORK, COOKING, READING)
    return Life(habits, pastimes, (6.5, 21), 8, {8: outing})
