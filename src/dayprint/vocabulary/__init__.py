"""dayprint's own labels. Any other label is a plain symbol."""

from dayprint.vocabulary.activities import ACTIVITIES
from dayprint.vocabulary.objects import OBJECTS
from dayprint.vocabulary.scenes import PLACE_OF, SCENES, SETTING_OF

__all__ = ["ACTIVITIES", "OBJECTS", "PLACE_OF", "SCENES", "SETTING_OF"]
