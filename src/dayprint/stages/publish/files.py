"""Tables and records as files that other programs read, and that no spreadsheet runs."""

import io
import json
from pathlib import Path
from typing import IO, Any

import polars as pl

from dayprint.schema import TIME, UTC_LAYOUT, UTC_TIME


def write_json(record: dict[str, Any], path: Path) -> None:
    path.write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", "utf-8")


def write_parquet(table: pl.DataFrame, path: Path) -> None:
    # Through memory, since Polars reports a full disk as a malformed file and not as an OSError.
    table.write_parquet(buffer := io.BytesIO())
    path.write_bytes(buffer.getbuffer())


def write_csv(table: pl.DataFrame, path: Path | IO[bytes], *, header: bool = True) -> None:
    text = pl.selectors.string() - pl.selectors.by_name("utc_offset", require_all=False)
    (
        table.lazy()
        .with_columns(pl.col(pl.List(pl.String)).list.join("|"))
        # A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
        .with_columns(text.str.replace(r"^(\s*[-+=@]|[\t\r])", "'$1"))
        .with_columns(
            pl.col(TIME).dt.to_string("%Y-%m-%dT%H:%M:%S"),
            pl.col(UTC_TIME).dt.to_string(UTC_LAYOUT),
            pl.col(pl.Float64).round_sig_figs(9),
        )
        .collect(engine="in-memory")
        .write_csv(path, include_header=header)
    )
