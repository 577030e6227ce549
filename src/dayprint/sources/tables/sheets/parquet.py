"""Tables in Parquet files."""

from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.tables.headers import Spellings
from dayprint.sources.tables.limits import check_rows
from dayprint.sources.tables.sheets.header import (
    Sheet,
    find_header,
    no_header,
)


def read_parquet(path: Path, spellings: Spellings) -> Sheet:
    try:
        table = pl.scan_parquet(path, glob=False)
        schema = table.collect_schema()
        header = find_header([schema.names()], spellings)
        if not header.places:
            raise no_header(path, spellings)
        check_rows(path, table.select(pl.len()).collect().item())
        columns = {
            column: _as_text(pl.nth(place), schema.dtypes()[place])
            for column, place in header.places.items()
        }
        return header.sheet(path, table.select(**columns).with_row_index("row", 1).collect())
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path.name} cannot be read: {str(error).splitlines()[0]}") from None


def _as_text(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.List | pl.Array):
        return column.cast(pl.List(pl.String)).list.join("|")
    if isinstance(dtype, pl.Datetime):
        return column.dt.to_string("iso:strict")
    if dtype.is_float():
        # pandas turns whole numbers into floats as soon as one is missing.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)
