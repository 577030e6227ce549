"""Sizes and colours that hold in print, and for readers who confuse red with green."""

MILLIMETRES_A_UNIT = 0.21
NARROW, WIDE = 420, 860
"""One column of a journal's page, and two: 88 and 181 mm."""
FONT = "Arial, Helvetica, sans-serif"
TEXT_SIZE = 12
"""It prints at 7 points."""

INK, QUIET, RULE, WASH, ACCENT, WHITE = (
    *("#1c2530", "#59636f", "#c9cfd6"),
    *("#e7eaee", "#1f5f8b", "#ffffff"),
)
REST, WORN, PALE_WORN, MET, WARNING = "#b4bcc5", "#6c9dc0", "#e4eef6", "#9ccbea", "#bf5200"

PATTERNS = (
    *(("#0072b2", WHITE), ("#e69f00", INK), ("#007f5d", WHITE), ("#cc79a7", INK)),
    *(("#56b4e9", INK), ("#bf5200", WHITE), ("#332288", WHITE), ("#ddcc55", INK)),
    *(("#882255", WHITE), ("#44aa99", INK)),
)
"""Okabe and Ito's colours and three of Paul Tol's, each with that of the number written on it."""
LINES = (
    *(("#0072b2", "none"), ("#d55e00", "8 4"), ("#009e73", "2 3")),
    *(("#aa4499", "9 3 2 3"), (INK, "4 7"), ("#b88400", "16 3")),
)
"""Each colour has dashes of its own."""
_TINT = 0.26


def colours_of(pattern: int) -> tuple[str, str]:
    return PATTERNS[(pattern - 1) % len(PATTERNS)]


def tint(colour: str) -> str:
    """Mixed with white, since some presses refuse what is transparent."""
    channels = bytes.fromhex(colour.removeprefix("#"))
    return "#" + bytes(round(255 - _TINT * (255 - one)) for one in channels).hex()
