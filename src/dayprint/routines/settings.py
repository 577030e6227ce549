"""What a researcher can choose about the search for routines."""

from typing import Annotated

from pydantic.dataclasses import dataclass

from dayprint.validation import STRICT, number, one_of, whole_number

METHODS = ("robust", "paper", "dbscan")
SLOT_MINUTES = (5, 10, 15, 20, 30, 40, 45, 60, 90, 120)


@dataclass(frozen=True, config=STRICT)
class RoutineSettings:
    method: Annotated[str, one_of(METHODS)] = "robust"
    slot_minutes: Annotated[int, one_of(SLOT_MINUTES)] = 30

    false_discovery_rate: Annotated[float, number(0.01, 0.5)] = 0.05
    """`robust`: the share of reported patterns that may be coincidences."""
    min_days: Annotated[int, whole_number(2, 1000)] = 3
    """`robust`: the fewest days on which a pattern must occur."""

    sigma: Annotated[float, number(0.1, 100)] = 14.0
    """`paper`: the width of the Gaussian that smooths the variance curve, in slots added."""
    threshold: Annotated[float, number(0, 10)] | None = None
    """`paper`: T, the least slope at a cut. None takes the best of 0 to 0.05 for each wearer."""
    stop_variance: Annotated[float, number(0.001, 100)] = 0.02
    """`paper`: K, the variance at which a pattern stops growing."""

    dbscan_radius: Annotated[float, number(0.001, 10)] = 0.8
    dbscan_min_slots: Annotated[int, whole_number(2, 10_000)] = 10
    """`dbscan`: how many slots within the radius, itself included, make a slot a core."""
    dbscan_time_weight: Annotated[float, number(0, 10)] = 0.9
    """`dbscan`: the distance that an hour between two times of day counts for."""
