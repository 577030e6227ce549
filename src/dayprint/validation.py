"""What a setting may be, and the one sentence that refuses anything else.

Declare settings on a pydantic dataclass with `config=STRICT`, each as its type and a rule:

    min_days: Annotated[int, whole_number(2, 1000)] = 3
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from pydantic import (
    ConfigDict,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from dayprint.errors import InputError

STRICT = ConfigDict(strict=True, extra="forbid")
"""Neither True nor "3" is a number, and 30.0 is not a whole one."""


def number(low: float, high: float) -> WrapValidator:
    return _rule(f"a number from {low} to {high}", lambda value: low <= value <= high)


def whole_number(low: int, high: int) -> WrapValidator:
    return _rule(f"a whole number from {low} to {high}", lambda value: low <= value <= high)


def one_of(choices: Sequence[object]) -> WrapValidator:
    listed = ", ".join(map(str, choices))
    return _rule(f"one of {listed}", lambda value: value in choices)


def _rule(wording: str, is_allowed: Callable[[Any], bool]) -> WrapValidator:
    def check(given: Any, as_declared: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        if isinstance(given, np.generic):
            given = given.item()
        with suppress(ValidationError):
            value = as_declared(given)
            if is_allowed(value):
                # A study records 4 as it was given, not as 4.0.
                return given if isinstance(given, int) else value
        raise InputError(f"{info.field_name} must be {wording}, not {given!r}.")

    return WrapValidator(check)
