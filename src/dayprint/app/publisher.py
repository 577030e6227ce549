"""Keep the tables and the report on disk in step with the changes made in the app."""

import threading

from dayprint import Study
from dayprint.errors import DayprintError

QUIET_SECONDS = 4.0


class Publisher:
    """Writing takes seconds in a large study, so it waits for a pause in the changes."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._writing = threading.Lock()
        self._scheduling = threading.Lock()
        self._timer: threading.Timer | None = None
        self._changes = self._written = 0
        self.fault: str | None = None
        """Why the last attempt in the background failed, if it did."""

    @property
    def behind(self) -> bool:
        return self._written < self._changes

    def changed(self) -> None:
        with self._scheduling:
            self._changes += 1
        self._schedule()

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

    def finish(self) -> None:
        """Write whatever is still due, now."""
        if self._timer:
            self._timer.cancel()
        if self.behind:
            self.publish()

    def _schedule(self) -> None:
        with self._scheduling:
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(QUIET_SECONDS, self._publish_or_retry)
            self._timer.daemon = True
            self._timer.start()

    def _publish_or_retry(self) -> None:
        try:
            if self.behind:
                self.publish()
        except DayprintError as error:  # Such as a table that is open in a spreadsheet.
            self.fault = error.plain
            self._schedule()
