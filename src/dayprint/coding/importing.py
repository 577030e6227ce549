"""Take codes that were made elsewhere into the study, as corrections or as a coder's answers."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint import survey
from dayprint.coding.answers import coder_called
from dayprint.coding.labels import codable, labels_of, probably_meant, spelled_as_known
from dayprint.coding.laying import LaidCodes, TableHints, lay_codes
from dayprint.errors import InputError
from dayprint.fields import ACTIVITY, Field, is_not_observed
from dayprint.stages.read.meanings import coarse_labels
from dayprint.store import Store, Wearer, Which
from dayprint.text import counted, some_of
from dayprint.timeline import OXFORD_EXPORT

_MOST_CHECKED_FOR_SLIPS = 1000
"""Of the new labels. Only free text has more, and each is compared with all that are known."""


@dataclass(frozen=True)
class ImportedCodes:
    """What an import stored, or would store."""

    coder: str | None
    photos: int
    codes: dict[str, int]
    """How many there are for each field."""
    rows: int
    """Those of the file that have a code."""
    unmatched: int
    """Those of them that match no photo."""
    replaced: pl.DataFrame
    """Earlier corrections, or this coder's earlier answers, that give way to another label:
    `wearer`, `field`, `earlier`, `label` and the number of `photos`."""
    notes: list[str]


def import_codes(
    store: Store,
    path: Path,
    field: Field | None,
    coder: str | None,
    hints: TableHints,
    *,
    new_labels: bool,
    dry_run: bool,
) -> ImportedCodes:
    """Only `field` is taken, if one is given. An empty cell leaves what the study has."""
    coder = None if coder is None else coder_called(store, coder)
    known = codable(store)
    wanted = (field,) if field else (ACTIVITY, *(one for one in known.values() if one != ACTIVITY))
    laid = lay_codes(store, path, wanted, hints)
    notes = laid.notes(path.name)
    if not laid.rows:
        raise InputError(f"{path.name} has no code filled in.")
    usable = laid.codes.filter("usable")
    if usable.is_empty():
        raise InputError(_why_nothing_matches(path, laid))

    usable, about_the_sample = _in_keeping_with_the_sample(store, usable, coder)
    parts = []
    for name in (name for name in known if name in usable and usable[name].count()):
        given = usable.select("id", "wearer", field=pl.lit(name), label=name).drop_nulls()
        typed = given["label"].unique(maintain_order=True).to_list()
        labels = labels_of(store, known[name])
        spelling = spelled_as_known(typed, labels)
        if new := [one for one in typed if one not in spelling and not is_not_observed(one)]:
            # The Oxford browser's labels are picked from a menu, so none of them is a slip.
            if not (new_labels or laid.table.kind == OXFORD_EXPORT):
                is_closed = coder is not None and name in store.state.schemes
                _refuse_slips(path, laid, name, new, labels, is_closed=is_closed)
            notes.append(f"New among the labels for {name}: {some_of([repr(one) for one in new])}.")
        parts.append(given.with_columns(pl.col("label").replace(spelling)))
    codes, replaced = pl.concat(parts), []
    for (name,), theirs in codes.partition_by("wearer", as_dict=True).items():
        wearer = store.wearers.one(str(name))
        replaced.append(theirs.join(_earlier(store, wearer, coder), ["id", "field"]))
        if not dry_run:
            _save(store, wearer, theirs, coder)
    return ImportedCodes(
        coder,
        photos=usable.height,
        codes={part["field"][0]: part.height for part in parts},
        rows=laid.rows,
        unmatched=len(laid.misses),
        replaced=_counted_changes(pl.concat(replaced)),
        notes=notes + about_the_sample + _about_the_rest(laid, codes, coder),
    )


def _in_keeping_with_the_sample(
    store: Store, coded: pl.DataFrame, coder: str | None
) -> tuple[pl.DataFrame, list[str]]:
    """The photos whose codes are taken, and what to say of how they bear on corrected minutes."""
    drawable = pl.concat(store.draws.drawable(wearer) for wearer in store.wearers.all())
    drawn = drawable.drop_nulls("round")
    if drawn.height == drawable.height:
        return coded, []
    if others := coded.join(drawn, "id", "anti").height:
        note = f"Not drawn, and so not used for corrected minutes: {counted(others, 'photo')}."
        return coded, [note] if coder else []
    if coder:
        return coded, []
    # Taking photos out because they were drawn would leave their like in the study, uncounted.
    labels = coded.drop("id", "wearer", "usable").get_columns()
    coarser = (one for one in store.state.fields if one.coarsens in coded.columns)
    labels += [coarse_labels(one, coded[one.coarsens]) for one in coarser if one.coarsens]
    unseen = pl.any_horizontal(survey.is_unseen(one.fill_null("")) for one in labels)
    kept = coded.filter(~unseen)
    notes = ["These are photos of the sample. To count for corrected minutes, give --coder."]
    if left_out := coded.height - kept.height:
        notes.append(
            f"Left out: {counted(left_out, 'photo')} coded as not observed. Taking only drawn "
            "photos out of worn time would bias the corrected minutes."
        )
    if kept.is_empty():
        raise InputError(" ".join(["Nothing was imported.", *notes]))
    return kept, notes


def _why_nothing_matches(path: Path, laid: LaidCodes) -> str:
    if laid.strangers:
        hint = f"The study has no wearer called {some_of(laid.strangers)}. Give --wearer."
    elif laid.table.kind == OXFORD_EXPORT:
        hint = "Check --wearer, and give as --tz the zone of the computer that it was coded on."
    else:
        hint = "Check --wearer, and that its names or times are those of photos.csv."
    rows = counted(laid.rows, "coded row")
    return f"Of {rows} in {path.name}, none matches a usable photo. {hint}"


def _refuse_slips(
    path: Path, laid: LaidCodes, name: str, new: list[str], labels: list[str], *, is_closed: bool
) -> None:
    """A coder keeps to the study's scheme. Elsewhere, only what looks like a slip is refused."""
    faults = []
    for label in new[:_MOST_CHECKED_FOR_SLIPS]:
        meant = probably_meant(label, labels)
        if meant or is_closed:
            row = laid.table.rows.filter(pl.col(name) == label)["row"][0]
            faults.append(f"{label!r} in row {row}" + (f" (is it {meant!r}?)" if meant else ""))
    if faults:
        raise InputError(
            f"Nothing was imported. These in {path.name} are not among the labels for {name}: "
            f"{some_of(faults)}. Mend them, or give --new-labels if they are meant."
        )


def _earlier(store: Store, wearer: Wearer, coder: str | None) -> pl.DataFrame:
    """`id`, `field` and the `earlier` label."""
    if coder is not None:
        return store.answers.of(wearer).filter(coder=coder).select("id", "field", earlier="label")
    corrections = store.photos.read(wearer, Which.ALL, "id", corrections=codable(store).values())
    return (
        corrections.unpivot(index="id", variable_name="field", value_name="earlier")
        .drop_nulls()
        .with_columns(pl.col("field").str.strip_prefix("corrected_"))
    )


def _save(store: Store, wearer: Wearer, codes: pl.DataFrame, coder: str | None) -> None:
    if coder is not None:
        store.answers.save(codes.with_columns(coder=pl.lit(coder)))
    else:
        changes = {
            field: codes.filter(field=name).select("id", "label")
            for name, field in codable(store).items()
        }
        store.corrections.save(wearer, "import", changes)


def _counted_changes(replaced: pl.DataFrame) -> pl.DataFrame:
    change = ["wearer", "field", "earlier", "label"]
    changed = replaced.filter(pl.col("earlier") != pl.col("label"))
    return changed.group_by(change).len("photos").sort(change)


def _about_the_rest(laid: LaidCodes, codes: pl.DataFrame, coder: str | None) -> list[str]:
    notes = []
    if unusable := laid.codes.height - laid.codes["usable"].sum():
        notes.append(
            f"Left out, as dark or otherwise unusable: {counted(int(unusable), 'coded photo')}."
        )
    unseen = [label for label in codes["label"].unique() if is_not_observed(label)]
    if unseen and coder is None:
        photos = codes.filter(pl.col("label").is_in(unseen))["id"].n_unique()
        notes.append(f"Coded as not observed, and so not worn time: {counted(photos, 'photo')}.")
    if ignored := laid.table.ignored:
        notes.append(f"These columns are not used: {some_of(ignored)}.")
    return notes
