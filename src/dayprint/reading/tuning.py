"""The numbers that weigh a photo against its neighbours."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Not settings of a study: the benchmark varies them, to show how little they matter."""

    event_minutes: float = 10
    """How long a situation is expected to last."""
    trust: float = 0.9
    """The weight of a photo's evidence for activity, place and setting."""
    stillness: float = 1.5
    """The weight of a lasting view against being on the move."""
    cuts: float = 2
    """The power by which a change of view makes a change of event likelier."""
