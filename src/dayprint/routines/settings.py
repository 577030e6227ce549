"""What a researcher can choose about the search for routines."""

from dataclasses import dataclass

from dayprint.errors import InputError

METHODS = ("robust", "paper", "dbscan")
SLOT_MINUTES = (5, 10, 15, 20, 30, 40, 45, 60, 90, 120)


@dataclass(frozen=True)
class RoutineSettings:
    method: str = "robust"
    slot_minutes: int = 30

    false_discovery_rate: float = 0.05
    """`robust`: the share of reported patterns that may be coincidences."""
    min_days: int = 3
    """`robust`: the fewest days on which a pattern must occur."""

    sigma: float = 14.0
    """`paper`: the width of the Gaussian that smooths the variance curve, in slots added."""
    threshold: float | None = None
    """`paper`: T, the least slope at a cut. None takes the best of 0 to 0.05 for each wearer."""
    stop_variance: float = 0.02
    """`paper`: K, the variance at which a pattern stops growing."""

    dbscan_radius: float = 0.8
    dbscan_min_slots: int = 10
    """`dbscan`: how many slots within the radius, itself included, make a slot a core."""
    dbscan_time_weight: float = 0.9
    """`dbscan`: the distance that an hour between two times of day counts for."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(
                f"The routine method must be one of {', '.join(METHODS)}, not {self.method!r}."
            )
        if not isinstance(self.slot_minutes, int) or self.slot_minutes not in SLOT_MINUTES:
            lengths = ", ".join(map(str, SLOT_MINUTES))
            raise InputError(f"slot_minutes must be one of {lengths}, not {self.slot_minutes!r}.")
        self._check("false_discovery_rate", 0.01, 0.5)
        self._check("min_days", 2, 1000, whole=True)
        self._check("sigma", 0.1, 100)
        self._check("stop_variance", 0.001, 100)
        self._check("dbscan_radius", 0.001, 10)
        self._check("dbscan_min_slots", 2, 10_000, whole=True)
        self._check("dbscan_time_weight", 0, 10)
        if self.threshold is not None:
            self._check("threshold", 0, 10)

    def _check(self, name: str, low: float, high: float, *, whole: bool = False) -> None:
        value = getattr(self, name)
        is_number = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
        if not (is_number and low <= value <= high):
            number = "a whole number" if whole else "a number"
            raise InputError(f"{name} must be {number} from {low} to {high}, not {value!r}.")
