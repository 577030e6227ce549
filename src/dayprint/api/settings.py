"""What a study remembers about how it is labelled and analysed."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from dayprint.errors import InputError
from dayprint.routines import RoutineSettings
from dayprint.social import SocialSettings
from dayprint.study.store import Store
from dayprint.timeline import DAY_START_HOUR
from dayprint.vision.recipe import Recipe


@dataclass(frozen=True)
class DaySettings:
    day_start_hour: int = DAY_START_HOUR
    valid_hours: float = 4.0

    def __post_init__(self) -> None:
        if not isinstance(self.day_start_hour, int) or not 0 <= self.day_start_hour < 24:
            raise InputError("day_start_hour must be a whole number from 0 to 23.")
        if not isinstance(self.valid_hours, int | float) or not 0 <= self.valid_hours <= 24:
            raise InputError("valid_hours must be a number from 0 to 24.")


@dataclass(frozen=True)
class Settings:
    days: DaySettings
    routines: RoutineSettings
    social: SocialSettings

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """Each setting goes by its own name, whichever part it belongs to."""
        if unknown := changes.keys() - self.flat().keys():
            known = ", ".join(self.flat())
            raise InputError(f"There is no setting {min(unknown)!r}. There are: {known}.")
        parts: dict[str, Any] = {}
        for name, part in vars(self).items():
            own = changes.keys() & {field.name for field in fields(part)}
            parts[name] = replace(part, **{setting: changes[setting] for setting in own})
        return Settings(**parts)

    def flat(self) -> dict[str, Any]:
        return asdict(self.days) | asdict(self.routines) | asdict(self.social)


def stored_settings(store: Store) -> Settings:
    defaults = Settings(DaySettings(), RoutineSettings(), SocialSettings())
    return defaults.changed(store.setting("analysis") or {})


def stored_recipe(store: Store) -> Recipe | None:
    """None until the study first labels a photo."""
    stored = store.setting("recipe")
    return Recipe(**stored) if stored else None
