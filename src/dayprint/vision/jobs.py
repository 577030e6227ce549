"""What is asked of one photo, and what comes back. Both travel to and from a cluster's workers."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True)
class Job:
    id: int
    key: str
    task: Literal["thumbnail", "label", "skim", "read", "faces"]
    """To `label` is to `skim`, which does all but run the image model, and then to `read`."""
    path: Path
    size: int
    orientation: int | None = None
    frame: float | None = None


@dataclass
class Result:
    job: Job
    problem: str | None = None
    """Why the file cannot be read."""
    size: tuple[int, int] | None = None
    """Its width and height. With neither this nor a problem, it was out of reach, and waits."""
    thumbnail: bytes | None = None
    unusable: str | None = None
    labels: dict[str, str | list[str]] = field(default_factory=dict)
    """By field."""
    embedding: bytes = b""
    sketch: bytes = b""
    faces: list[dict[str, Any]] | None = None
