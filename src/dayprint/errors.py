"""Faults that the user can put right. The command shows their message and no traceback."""


class DayprintError(Exception):
    """Something outside dayprint stopped the job: a download, a full disk, another writer."""

    def __init__(self, message: str = "", *, plain: str | None = None) -> None:
        super().__init__(message)
        self.plain = plain or message
        """For the app, where a key, a flag or a command would be of no use."""


class BusyError(DayprintError):
    """Another process is writing to the study."""


class InputError(DayprintError):
    """A file, folder or setting is at fault. The message names the cause and the way out."""


class CodedAlreadyError(InputError):
    """A change would replace labels that a person gave, and so was not made."""


class UnknownPhotoError(InputError):
    """No photo or face has a key that was given, as when it has been forgotten since."""

    def __init__(self, message: str) -> None:
        plain = "This page shows a photo that is no longer in the study. Reload it."
        super().__init__(message, plain=plain)


class ZoneNeededError(InputError):
    """Times are known in UTC only, and nothing says where the wearer was."""


class UnreadablePhotoError(InputError):
    """One file cannot be used. It is listed with this reason, and the run goes on."""


class OutOfReachError(UnreadablePhotoError):
    """A file that was met before is not in its place now. Nothing is wrong with it: it waits."""
