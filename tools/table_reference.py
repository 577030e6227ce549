"""Write docs/tables.md from the tables' own declarations: python -m tools.table_reference"""

from pathlib import Path

from dayprint.fields import FIELDS
from dayprint.sharing.epochs import EPOCHS
from dayprint.stages.analyse import declared_tables

PAGE = Path(__file__).parent.parent / "docs" / "tables.md"
INTRODUCTION = """\
# Tables

Each run writes these to `tables/NAME.csv`, and `Study.table(NAME)` gives them as Polars frames.

- Files are UTF-8, and have their header even when they have no rows. Lists are joined with `|`.
- Times are the wearer's wall clock, as `2026-03-02T08:15:30`. A column that ends in `_utc` gives
  the same instant in UTC, for joining with other sensors; it is empty where no zone is known.
- An empty number is unknown, never zero.
- In CSV, text that begins with `=`, `+`, `-` or `@` has an apostrophe put before it, so that a
  spreadsheet does not run it. `utc_offset` is left as it is.
- A label field of the study's own, such as `posture`, is a further column at the end of `photos`
  (with `posture_by`), `slots` and `events`, and a `kind` in `time_use`.
- Columns marked † are left out of [exports](privacy.md#sharing-results).
- `tables/provenance.json` records the version, the models and their checksums, the precision,
  every setting, each wearer's clock and sources, and the log of deletions.

| Term | Meaning |
|---|---|
| Day | From 04:00 to 04:00 on the wearer's clock, so that a late evening stays whole |
| Worn time | The gaps of at most 15 minutes between consecutive photos. A photo stands for half of the gap on each side; a diary states its own durations |
| Unobserved | Time that is not worn, was forgotten, or belongs to unusable photos. It is never time alone, and never evidence against a routine |
| Valid day | One with at least 4 hours of worn time. Daily averages use only these |
"""  # noqa: E501


def reference():
    parts = [INTRODUCTION]
    for name, table in (declared_tables(FIELDS) | {"epochs": EPOCHS}).items():
        rows = [
            f"| `{column}`{' †' if one.private else ''} | {one.kind} | {one.about} |"
            for column, one in table.columns.items()
            if column != "wearer"
        ]
        rows += [f"| the others | | {table.others} |"] if table.others else []
        first = "Column, after `wearer`" if "wearer" in table.columns else "Column"
        header = f"| {first} | Type | Meaning |\n|---|---|---|"
        parts.append("\n".join([f"## {name}\n\n{table.about}\n\n{header}", *rows]) + "\n")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
