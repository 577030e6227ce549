"""How a result table is declared, once, for its files, the data dictionary and the manual."""

from dataclasses import dataclass, replace
from datetime import datetime

import polars as pl

Tables = dict[str, pl.DataFrame]
"""Result tables by name."""
Range = tuple[datetime, datetime]
"""A first and a last time."""

TIME = pl.Datetime("us")
UTC_TIME = pl.Datetime("us", "UTC")
UTC_LAYOUT = "%Y-%m-%dT%H:%M:%SZ"


@dataclass(frozen=True)
class Column:
    dtype: pl.DataType | type[pl.DataType]
    about: str
    private: bool = False
    """Left out of exports. Dates, `wearer` and `person` need no mark: exports replace them."""

    @property
    def kind(self) -> str:
        """The type in a reader's words."""
        if self.dtype.is_numeric():
            return "whole number" if self.dtype.is_integer() else "number"
        words = {pl.Boolean: "true or false", pl.Date: "date", pl.Datetime: "time", pl.List: "list"}
        return words.get(self.dtype.base_type(), "text")


@dataclass(frozen=True)
class Table:
    about: str
    columns: dict[str, Column]
    others: str = ""
    """What the remaining columns hold, in a wide table whose columns depend on the data."""

    def with_columns(self, columns: dict[str, Column]) -> "Table":
        """New columns go at the end. One that is there already keeps its place."""
        return replace(self, columns=self.columns | columns)

    def conform(self, frame: pl.DataFrame | None = None) -> pl.DataFrame:
        """Give `frame` the declared columns, order and types; without one, the empty table."""
        schema = {name: column.dtype for name, column in self.columns.items()}
        if frame is None:
            return pl.DataFrame(schema=schema)
        others = [name for name in frame.columns if name not in schema] if self.others else []
        given = frame.schema
        to_cast = {name: dtype for name, dtype in schema.items() if given[name] != dtype}
        return frame[[*schema, *others]].cast(to_cast)  # type: ignore[arg-type]


def utc_column(of: str) -> Column:
    """The twin, named `{of}_utc`, of a column of wall-clock times."""
    return Column(UTC_TIME, f"`{of}` in UTC, where the zone is known.", private=True)
