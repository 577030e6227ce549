"""Labels and company on a regular clock, to join with an accelerometer's."""

from dayprint.sharing.epochs.writing import EPOCHS, write_epochs

__all__ = ["EPOCHS", "write_epochs"]
