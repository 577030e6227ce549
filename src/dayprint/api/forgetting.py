"""Work out what a request to forget covers, and carry it out."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime

import polars as pl

from dayprint import social, sources
from dayprint.api.arrivals import COPY
from dayprint.api.clock import Range
from dayprint.api.keys import moment_marks, personal_marks
from dayprint.api.selection import select_photos
from dayprint.errors import InputError
from dayprint.study.deletion import delete_photos
from dayprint.study.faces import read_decisions, save_decision
from dayprint.study.photos import CLOCK, split_list
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer

_FACES = {"face": pl.String, "id": pl.Int64, "person": pl.String}


@dataclass(frozen=True)
class Forgotten:
    """What goes, or went."""

    wearer: str
    photos: int
    faces: int
    first: datetime | None
    last: datetime | None


def forget(
    store: Store,
    wearer: Wearer,
    between: Range | None,
    keys: Iterable[str] | None,
    person: str | None,
    everything: bool,
    dry_run: bool,
) -> Forgotten:
    asked = {"time": between, "photos": keys, "person": person, "wearer": everything or None}
    kinds = [kind for kind, given in asked.items() if given is not None]
    if len(kinds) != 1:
        raise InputError("Say what to forget with one of: --from and --to, --person, --everything.")
    photos = select_photos(store, wearer, between, keys)
    faces = store.frame(
        _FACES,
        "(SELECT face, id, person FROM photos JOIN faces ON faces.photo = id WHERE wearer = ?)",
        wearer.id,
    )
    if everything:
        photos = photos.with_columns(chosen=True)
    elif person is not None:
        photos = _showing(person, photos, faces, wearer)
    going = photos.filter("chosen")
    faces = faces.join(going, "id", "semi")
    if not dry_run:
        with store.transaction():
            _mark_gaps(store, wearer, photos, between)
            _strip_decisions(store, wearer, set(faces["face"]), person)
            marks = [personal_marks(going.drop_nulls("set_aside"), wearer)]
            marks += [] if everything else [moment_marks(going.drop_nulls("file"), wearer)]
            store.insert(
                "forgotten_marks", pl.concat(marks).to_frame("mark"), "ON CONFLICT DO NOTHING"
            )
            # Copies of what goes are listed by name. The next import lists the others again.
            theirs = "source IN (SELECT id FROM sources WHERE wearer = ?)"
            store.execute(f"DELETE FROM skipped WHERE reason = ? AND {theirs}", (COPY, wearer.id))
            delete_photos(store, wearer.id, going["id"], kinds[0])
            if everything:
                store.execute("DELETE FROM wearers WHERE id = ?", (wearer.id,))
    first, last = going.select(pl.col("time").min(), last=pl.col("time").max()).row(0)
    return Forgotten(wearer.name, going.height, faces.height, first, last)


def _showing(
    person: str, photos: pl.DataFrame, faces: pl.DataFrame, wearer: Wearer
) -> pl.DataFrame:
    """A photo with someone in it goes whole: its thumbnail and embedding show them too."""
    names = photos.select(split_list("people").explode().drop_nulls().unique()).to_series()
    spelling = sources.unify_labels([person, *names], "people")
    theirs = [name for name in names if spelling[name] == spelling[person]]
    named = split_list("people").list.eval(pl.element().is_in(theirs)).list.any()
    chosen = named | pl.col("id").is_in(faces.filter(person=person.strip().upper())["id"].implode())
    photos = photos.with_columns(chosen=chosen.fill_null(False))
    if not photos["chosen"].any():
        raise InputError(f"{wearer.name} has nobody with the id {person!r}. See `dayprint people`.")
    return photos


def _mark_gaps(store: Store, wearer: Wearer, photos: pl.DataFrame, between: Range | None) -> None:
    # A gap is dated just after the last photo that stays, so no forgotten time is written down.
    in_study = photos.filter(pl.col("set_aside").is_null())
    before = in_study.filter(~pl.col("chosen") & pl.col("chosen").shift(-1)).select(CLOCK)
    just_after = pl.col("stamp") + pl.duration(microseconds=1)
    store.insert("gaps", before.with_columns(just_after, wearer=wearer.id))
    if between:
        row = {"wearer": wearer.id, "first": between[0], "last": between[1]}
        store.insert("forgotten_ranges", pl.DataFrame(row))


def _strip_decisions(store: Store, wearer: Wearer, faces: set[str], person: str | None) -> None:
    """A decision keeps only faces that stay, and no name that the forgotten person ever had."""
    aliases = {person and person.strip().upper()}
    for number, body in reversed(read_decisions(store, wearer.id).items()):
        decision = social.Decision(**body)
        if decision.kind == "merge" and decision.person in aliases:
            aliases.add(decision.value)
        theirs = decision.kind == "name" and decision.person in aliases
        left = None if theirs else decision.without(faces)
        save_decision(store, wearer.id, asdict(left) if left else None, number)
