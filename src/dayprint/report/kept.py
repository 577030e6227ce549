"""Keep each wearer's section as it was drawn, so that a change to one redraws only theirs."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from dayprint.report.figures import Figures
from dayprint.report.results import Thumbnail
from dayprint.text import digest

_FILE = "section.json"


class KeptSections:
    """`folders` has one for each wearer by name, which must go whenever their tables change."""

    def __init__(self, folders: Mapping[str, Path], thumbnail: Thumbnail, figures: Figures) -> None:
        self._folders, self._thumbnail, self._figures = folders, cache(thumbnail), figures
        self._shown: dict[str, str | None] = {}

    def thumbnail(self, key: str) -> str | None:
        """Sections get their pictures here, so that one is drawn again if a picture goes."""
        self._shown[key] = self._thumbnail(key)
        return self._shown[key]

    def section(self, wearer: str, basis: object, draw: Callable[[], str]) -> str:
        """`basis` is all that `draw` depends on besides the wearer's tables and pictures."""
        if wearer not in self._folders:
            return draw()
        # Two wearers' names may give one file name, and the later figure is then numbered.
        path, taken = self._folders[wearer] / _FILE, self._figures.named_like(wearer)
        basis = digest(basis, list(taken))
        with suppress(FileNotFoundError, ValueError):  # A kill may have left half of it.
            kept = json.loads(path.read_bytes())
            shown = {key: self._thumbnail(key) for key in kept["pictures"]}
            if (kept["basis"], kept["pictures"]) == (basis, shown):
                self._figures.add(kept["figures"])
                return str(kept["html"])
        self._shown = {}
        html = draw()
        theirs = self._figures.named_like(wearer)
        figures = {name: svg for name, svg in theirs.items() if name not in taken}
        kept = {"basis": basis, "pictures": self._shown, "figures": figures, "html": html}
        path.write_text(json.dumps(kept), "ascii")
        return html
