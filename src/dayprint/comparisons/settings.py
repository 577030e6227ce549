"""What a researcher can choose about comparisons."""

from typing import Annotated, Any

import pydantic.dataclasses
from pydantic import BeforeValidator

from dayprint.errors import InputError
from dayprint.text import as_column_name
from dayprint.validation import STRICT, one_of

MOST_COLUMNS = 20
_LONGEST_NAME = 60


def _names_in(text: str | None) -> tuple[str, ...]:
    return tuple(as_column_name(name) for name in (text or "").split(",") if name.strip())


def _column_names(given: Any) -> str | None:
    is_list = isinstance(given, list | tuple) and all(isinstance(name, str) for name in given)
    text = ",".join(given) if is_list else given
    if text is None or isinstance(text, str):
        names = _names_in(text)
        are_distinct = len({name.replace("_", "") for name in names}) == len(names)
        are_names = all(0 < len(name) <= _LONGEST_NAME for name in names)
        if are_distinct and are_names and len(names) <= MOST_COLUMNS:
            return text
    raise InputError(
        f"compare_by must be up to {MOST_COLUMNS} different columns of the roster, such as "
        f"group,phase, not {given!r}."
    )


@pydantic.dataclasses.dataclass(frozen=True, config=STRICT)
class CompareSettings:
    compare_by: Annotated[str | None, BeforeValidator(_column_names)] = None
    """The roster's design columns, joined with commas."""
    compare_as: Annotated[str, one_of(("minutes", "share"))] = "minutes"
    """Whether times are compared as they are, or as shares of the day's worn time."""

    @property
    def columns(self) -> tuple[str, ...]:
        """`compare_by`, as the tables spell it."""
        return _names_in(self.compare_by)
