"""Set a table against the earlier table of the wearer's that it is likeliest to be."""

from functools import cached_property

import polars as pl

from dayprint import fields
from dayprint.stages.ingest.kinship import Resemblance
from dayprint.stages.ingest.tables.pairing import pair_rows
from dayprint.stages.ingest.tables.redating import keep_forgotten_out
from dayprint.stages.ingest.tables.versions import Comparison
from dayprint.store import CLOCK, Source, Store, Wearer, Which
from dayprint.timeline import OXFORD_EXPORT

TIMING = ("span", "stamp_is_utc")
NOT_LABELS = ("photo", "unusable")
"""What else a table may say of a row."""
_FIRST_OF_AN_EXPORT = 10**9
"""Keeps the keys of its rows apart from those of another table's rows of the same time."""


class Match:
    def __init__(
        self, store: Store, wearer: Wearer, rows: pl.DataFrame, source: Source, kind: str
    ) -> None:
        """`source` has the table's path and digest, and `kind` is its rows' `time_source`."""
        labels = (*fields.given(store.state.fields), fields.PEOPLE)
        names = ("id", "source", "key", "span", "time_source", *CLOCK, *NOT_LABELS)
        stored = store.photos.read(wearer, Which.TABLE_ROWS, *names, labels=labels).sort("id")
        # An export's episodes lie on other tables' rows as codes, and never replace them.
        is_export = kind == OXFORD_EXPORT
        is_alike = pl.col("time_source").eq_missing(OXFORD_EXPORT) == is_export
        stored = stored.filter(is_alike).drop("time_source")
        rows = rows.with_columns(pl.col("repeat") + is_export * _FIRST_OF_AN_EXPORT)
        possible = [*NOT_LABELS, *fields.names(labels)]
        self.source = source
        self.columns = [name for name in possible if name in rows]
        rows, stored = pair_rows(store, wearer, rows, stored, [*TIMING, *self.columns])

        self.like, self.kin = _most_alike(store.sources.of(wearer), source, stored, rows)
        self.is_same_place = self.like.path == source.path
        self._is_same_file = self.like.digest == source.digest
        earlier = stored.filter(pl.col("source").is_in(self.kin), ~pl.col("is_spared"))
        self._had = self.like.columns or [name for name in possible if earlier[name].count()]
        shared = [one.name for one in labels if one.name in self.columns and one.name in self._had]

        self.rows = keep_forgotten_out(
            store, wearer, rows, earlier, shared, is_same_file=self._is_same_file
        )
        """With the `id` of the stored row that each is, if any."""
        self.paired = stored.join(self.rows, "id", "semi")
        """Those stored rows."""
        self.comparison = Comparison(self.rows, earlier, shared)
        self._has_only_other_labels = not shared and any(one.name in rows for one in labels)

    @cached_property
    def is_related(self) -> bool:
        """Whether anything ties it to the earlier table: its name, its times or a day's entries."""
        has_its_rows = self.paired["source"].is_in(self.kin).any()
        is_tied = self.is_same_place or self._is_same_file or has_its_rows
        return is_tied or self.comparison.overlaps() or self.comparison.redated().height > 0

    @cached_property
    def changed(self) -> pl.DataFrame:
        """The table's rows that say something else than their stored ones."""
        same = ["id", *TIMING, *self.columns]
        return self.rows.drop_nulls("id").join(self.paired, same, "anti", nulls_equal=True)

    @cached_property
    def lacks(self) -> pl.DataFrame:
        """The stored rows that go, if this is the earlier table corrected."""
        if self._is_same_file:  # It is only read in another way.
            return self.comparison.absent.filter(source=self.like.id)
        if self.is_same_place:
            return self.comparison.superseded()
        # Another file takes nothing away, but for days of one table that it would double.
        return self.comparison.redated() if self.paired.height else self.comparison.absent.clear()

    @cached_property
    def lacks_columns(self) -> tuple[str, ...]:
        gone = [name for name in self._had if name not in self.columns]
        return tuple(name for name in gone if self.paired[name].count())

    def evidence(self) -> Resemblance:
        columns = self.lacks_columns if self.is_same_place else ()
        # An export of the last few days looks like a mended date, if two of its days are alike.
        may_roll_on = self.lacks.height > 0 and self.comparison.follows_on()
        # A study of format 1 did not record which table gave which column.
        may_be_anothers = bool(columns) and self.like.columns is None
        return Resemblance(
            self.source.path,
            adds=self.comparison.arriving.height,
            alters=self.changed.height,
            agreement=self._agreement(),
            is_same_place=self.is_same_place,
            overlaps=self.comparison.overlaps(),
            has_it_all=self.comparison.absent.is_empty() and not self.lacks_columns,
            lacks=self.lacks["stamp"],
            lacks_in_all=self.comparison.absent["stamp"],
            lacks_columns=columns,
            is_doubtful=(may_roll_on and not self._is_same_file) or may_be_anothers,
        )

    def _agreement(self) -> float:
        if self._is_same_file:
            return 1.0
        if self._has_only_other_labels and self.lacks_columns:
            return 0.0
        # Another file with other labels for the same times is most likely another person's.
        return self.comparison.agreement() if self.is_same_place or self.changed.is_empty() else 0.0


def _most_alike(
    earlier: list[Source], source: Source, stored: pl.DataFrame, rows: pl.DataFrame
) -> tuple[Source, list[int]]:
    """The earlier table that this is likeliest to be, and the ids of all that lay at its path."""
    shared = dict(stored.join(rows, "id", "semi")["source"].value_counts().iter_rows())
    owners = set(stored["source"].unique())
    like = max(
        (one for one in earlier if one.digest is not None or one.id in owners),
        key=lambda one: (
            one.path == source.path,
            one.digest == source.digest,
            shared.get(one.id, 0),
            one.id,
        ),
        default=Source(""),
    )
    return like, [one.id for one in earlier if one.path == like.path]
