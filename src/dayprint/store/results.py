"""The folders of the cache. Each has one wearer's results, and is named by what they rest on."""

import re
from pathlib import Path
from typing import NamedTuple, Self

from dayprint.store.folder import CACHE

_NAME = re.compile(r"(\d+)-(\d+)-([0-9a-f]+)\.?([0-9a-f]*)")


class Results(NamedTuple):
    study: Path
    wearer: int
    revision: int
    basis: str
    """A digest of all that routines rest on, but for corrections."""
    later: str
    """A digest of what leaves routines alone, such as decisions about people."""

    @property
    def path(self) -> Path:
        name = f"{self.wearer}-{self.revision}-{self.basis}.{self.later}"
        return self.study / CACHE / name.removesuffix(".")

    @classmethod
    def all_in(cls, study: Path, wearer: int | None = None) -> list[Self]:
        """Whatever else lies in the cache is the user's."""
        paths = study.glob(f"{CACHE}/{'*' if wearer is None else wearer}-*")
        names = filter(None, (_NAME.fullmatch(path.name) for path in paths))
        return [cls(study, int(name[1]), int(name[2]), name[3], name[4]) for name in names]
