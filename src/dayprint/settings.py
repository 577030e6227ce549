"""All that a researcher can choose about the analysis of a study."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any

import pydantic.dataclasses

from dayprint.comparisons import CompareSettings
from dayprint.errors import InputError
from dayprint.routines import RoutineSettings
from dayprint.social import SocialSettings
from dayprint.timeline import DAY_START_HOUR
from dayprint.validation import STRICT, number, one_of, whole_number


@pydantic.dataclasses.dataclass(frozen=True, config=STRICT)
class DaySettings:
    day_start_hour: Annotated[int, whole_number(0, 23)] = DAY_START_HOUR
    """The hour of the clock at which one day ends and the next begins."""
    valid_hours: Annotated[float, number(0, 24)] = 4.0
    """The worn time that a day needs to count in averages."""
    reading: Annotated[str, one_of(("events", "photo"))] = "events"
    """Whether photos take the labels of their event, or each is labelled alone."""


@dataclass(frozen=True)
class Settings:
    """Each setting goes by its own name, whichever part it belongs to."""

    days: DaySettings = field(default_factory=DaySettings)
    routines: RoutineSettings = field(default_factory=RoutineSettings)
    social: SocialSettings = field(default_factory=SocialSettings)
    compare: CompareSettings = field(default_factory=CompareSettings)

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Settings":
        """From what `flat` gave, in any release. Whatever is missing has its default."""
        # Some studies hold true or false for a number, and were analysed with 1 or 0.
        flags = {name: int(value) for name, value in stored.items() if isinstance(value, bool)}
        return cls().changed({**stored, **flags})

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        known = self.flat()
        if unknown := changes.keys() - known.keys():
            raise InputError(
                f"There is no setting {min(unknown)!r}. There are: {', '.join(known)}."
            )
        parts = {}
        for part_name, part in vars(self).items():
            own = {name: changes[name] for name in asdict(part) if name in changes}
            parts[part_name] = replace(part, **own)
        return Settings(**parts)

    def flat(self) -> dict[str, Any]:
        return {name: value for part in asdict(self).values() for name, value in part.items()}
