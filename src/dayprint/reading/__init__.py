"""Reading a day: from what each photo says to events, each with one activity and one place."""

from dayprint.reading.company import MEALS, alone_or_together
from dayprint.reading.day import PLAIN, Logits, read_day
from dayprint.reading.events import find_events
from dayprint.reading.tuning import Tuning

__all__ = ["MEALS", "PLAIN", "Logits", "Tuning", "alone_or_together", "find_events", "read_day"]
