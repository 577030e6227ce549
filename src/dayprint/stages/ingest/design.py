"""Keep the roster's design columns that `compare_by` names, and no others."""

from dayprint.comparisons import MOST_LEVELS
from dayprint.errors import InputError
from dayprint.stages.ingest.options import SourceOptions
from dayprint.store import Store
from dayprint.text import folded

_MOST_NAMED = 20


def keep_design(store: Store, options: SourceOptions) -> list[str]:
    """Store what the roster gives any of the study's wearers, and say what the user should know."""
    columns, wearers = store.state.settings.compare.columns, store.wearers.all()
    given = {folded(name): design for name, design in options.design.items()}
    designs = {one.name: one.design | given.get(folded(one.name), {}) for one in wearers}
    known = {column for design in designs.values() for column in design}
    if wearers and (unknown := [column for column in columns if column not in known]):
        raise InputError(
            f"The study has no column {unknown[0]!r} to compare by. It keeps only the roster's "
            "columns that compare_by named at the time, so give --roster along with the setting. "
            "`--set compare_by=` clears it."
        )
    for wearer in wearers:
        kept = {column: designs[wearer.name].get(column, []) for column in columns}
        if kept != wearer.design:
            store.wearers.save_design(wearer, kept)

    notes = []
    if dropped := sorted(known - set(columns)):
        notes.append(
            f"The study no longer keeps {', '.join(dropped)} from the roster. To compare by that "
            "again, give --roster along with compare_by."
        )
    for column in columns if options.roster else ():
        if without := [name for name, design in designs.items() if not design.get(column)]:
            more = ", …" if len(without) > _MOST_NAMED else ""
            notes.append(
                f"The roster gives no {column} for {', '.join(without[:_MOST_NAMED])}{more}, "
                "whose days are left out of that comparison."
            )
        values = {value for design in designs.values() for *_, value in design.get(column, [])}
        if len(values) > MOST_LEVELS:
            notes.append(
                f"{column} has over {MOST_LEVELS} values, so it is in person_days "
                "but is not compared."
            )
    return notes
