"""Keep the tables and the report on disk in step with the changes made in the app."""

import threading
import time

from dayprint import Study
from dayprint.errors import BusyError, DayprintError

QUIET_SECONDS = 4.0
LONG_PAUSE_SECONDS = 30.0
PATIENCE_SECONDS = 15.0


class Publisher:
    """Writing takes seconds in a large study, so it waits for a pause in the changes."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._writing = threading.Lock()
        self._scheduling = threading.Lock()
        self._timer: threading.Timer | None = None
        self._changes = self._written = 0
        self._give_up_at: float | None = None
        self.fault: str | None = None
        """Why the last attempt in the background failed, if it did."""

    @property
    def behind(self) -> bool:
        return self._written < self._changes

    def changed(self, *, more_to_come: bool = False) -> None:
        """With `more_to_come`, as while a coder works, only a long pause is taken for the end."""
        with self._scheduling:
            self._changes += 1
        self._schedule(LONG_PAUSE_SECONDS if more_to_come else QUIET_SECONDS)

    def catch_up(self) -> None:
        """An earlier launch may have been killed before it wrote its last changes."""
        if not self._study.is_published():
            self._changes += 1
            self._publish_or_retry()

    def publish(self) -> None:
        with self._writing:
            changes = self._changes
            self._study.publish()
            self._written, self.fault = changes, None

    def publish_in_turn(self, give_up_at: float | None = None) -> None:
        """Write the changes made here, once a coder's app has written its own."""
        give_up_at = give_up_at or time.monotonic() + PATIENCE_SECONDS
        while self.behind:
            try:
                self.publish()
            except BusyError:
                if time.monotonic() > give_up_at:
                    raise
                time.sleep(0.2)

    def finish(self) -> None:
        """Write whatever is still due, now."""
        if self._timer:
            self._timer.cancel()
        self._give_up_at = self._give_up_at or time.monotonic() + PATIENCE_SECONDS
        try:
            self.publish_in_turn(self._give_up_at)
        except BusyError as error:
            saved = "Your changes are saved, and reach the tables with the next `dayprint run`."
            raise BusyError(f"{saved} {error}") from None

    def _schedule(self, seconds: float) -> None:
        with self._scheduling:
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(seconds, self._publish_or_retry)
            self._timer.daemon = True
            self._timer.start()

    def _publish_or_retry(self) -> None:
        try:
            if self.behind:
                self.publish()
        except DayprintError as error:  # Such as a table that is open in a spreadsheet.
            self.fault = error.plain
            self._schedule(QUIET_SECONDS)
