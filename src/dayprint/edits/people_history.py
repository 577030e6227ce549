"""The decisions in force, as someone who made them weeks ago would know them again."""

import polars as pl

from dayprint import social
from dayprint.schema import UTC_TIME
from dayprint.store import Store, Wearer
from dayprint.text import counted

_COLUMNS = {
    "number": pl.Int64,
    "kind": pl.String,
    "person": pl.String,
    "value": pl.String,
    "faces": pl.Int64,
    **dict.fromkeys(("name", "what", "face", "other_face", "made"), pl.String),
}


def read_history(store: Store, wearer: Wearer) -> pl.DataFrame:
    decisions, faces = store.decisions.of(wearer), store.faces.read(wearer)
    score = dict(faces.select("face", "score").iter_rows())
    last_names = social.Replay(faces.clear(), decisions.values()).names
    replay, rows = social.Replay(faces), []

    def name(person: str) -> str | None:
        return replay.names.get(person) or last_names.get(person)

    def clearest(theirs: set[str]) -> str | None:
        return max(sorted(theirs), key=score.__getitem__, default=None)

    for number, one in decisions.items():
        sides = [replay.taken_by(one)] if one.faces else [replay.members[p] for p in one.people]
        face, other_face, *_ = [*map(clearest, sides), None]
        what = _in_words(one, *(called(person, name(person)) for person in one.people))
        row = (number, one.kind, one.person, one.value, len(one.faces), name(one.person))
        rows.append((*row, what, face, other_face, one.made))
        replay.apply(one)
    made = pl.col("made").str.to_datetime("%FT%TZ").cast(UTC_TIME)
    return pl.DataFrame(rows, _COLUMNS, orient="row").with_columns(made)


def called(person: str, name: str | None) -> str:
    return f"{name} ({person})" if name else person


def _in_words(decision: social.Decision, who: str, other: str = "") -> str:
    faces = counted(len(decision.faces), "face")
    kept = " and ".join(f"the {what} “{value}”" for what, value in decision.keeps.items())
    named = f"Named {decision.person} “{decision.value}”"
    return {
        "name": named if decision.value else f"Removed the name of {who}",
        "mark": f"Marked {who} as “{decision.value}”",
        "merge": f"Merged {other} into {who}" + (f", keeping {kept}" if kept else ""),
        "apart": f"Said that {who} and {other} are not the same",
        "split": f"Split off {faces} as {who}",
        "move": f"Moved {faces} to {who}",
    }[decision.kind]
