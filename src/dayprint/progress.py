"""How long jobs tell of themselves. The library never prints."""


class Progress:
    """Does nothing. Subclass it to show or log what happens."""

    def note(self, message: str) -> None:
        """Something that the user should know, such as the size of a download."""

    def begin(self, stage: str, total: int) -> None:
        """A stage of `total` steps starts, and the one before is over."""

    def advance(self, steps: int = 1) -> None:
        """That many steps of the current stage are done."""
