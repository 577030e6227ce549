"""Charts and the HTML page."""

from collections.abc import Callable
from typing import Any

from dayprint.schema import Tables


def render_report(
    tables: Tables,
    provenance: dict[str, Any],
    *,
    thumbnail: Callable[[str], str | None],
    shared: bool = False,
) -> str:
    return "<!doctype html>"
