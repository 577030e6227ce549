"""`dayprint codes`: a study's own labels, and agreement with people's coding."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dayprint.cli.common import (
    DEFAULT_STUDY,
    DateOrderOption,
    ModelsOption,
    StudyOption,
    WearerOption,
    YesOption,
    confirm,
    opened,
)
from dayprint.text import counted, some_of

if TYPE_CHECKING:
    from dayprint.coding.agreement import Agreement
    from dayprint.coding.schemes import SchemeInUse

app = typer.Typer(no_args_is_help=True, help="Label with your own scheme, and measure agreement.")
DEFAULT_FIELD = "activity"  # Spelled out, since `--help` must not wait for dayprint.fields.
Field = Annotated[str, typer.Option(metavar="NAME", help="activity, scene, or one of your own.")]
Sample = Annotated[
    Path | None, typer.Argument(help="A table that you coded; by default, answers or corrections.")
]
Coders = Annotated[
    list[str] | None, typer.Option("--coder", metavar="NAME", help="Only this one's; repeatable.")
]


@app.command()
def use(
    scheme: Annotated[Path, typer.Argument(help="Labels, described or not; or a dictionary.")],
    field: Field = DEFAULT_FIELD,
    fine: Annotated[
        str | None, typer.Option(metavar="NAME", help="The field that a dictionary maps.")
    ] = None,
    study: StudyOption = DEFAULT_STUDY,
    models: ModelsOption = None,
) -> None:
    """Give a field your own labels, and relabel with them. A new --field is added."""
    with opened(study, models) as opened_study:
        _tell(opened_study.codes.use(scheme, field=field, fine=fine))


@app.command()
def reset(field: Field = DEFAULT_FIELD, study: StudyOption = DEFAULT_STUDY) -> None:
    """Go back to dayprint's own labels, or take a field of your own out of the tables."""
    with opened(study) as opened_study:
        _tell(opened_study.codes.use(None, field=field))


def _tell(scheme: "SchemeInUse") -> None:
    from dayprint.cli.console import say

    if scheme.labels:
        labels = counted(len(scheme.labels), "label")
        say(f"The field {scheme.field} has {labels}: {some_of(scheme.labels)}.")
    else:
        say(f"The field {scheme.field} is taken out. Its corrections and answers are kept.")
    say("\n".join([*scheme.notes, "The tables and the report are up to date."]))


@app.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="A sample sheet, a diary or an Oxford export.")],
    coder: Annotated[
        str | None, typer.Option(metavar="NAME", help="Their answers, which change no label.")
    ] = None,
    wearer: WearerOption = None,
    field: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this; by default, all that it has.")
    ] = None,
    date_order: DateOrderOption = None,
    tz: Annotated[
        str | None, typer.Option(metavar="ZONE", help="For times in UTC; by default, the wearer's.")
    ] = None,
    new_labels: Annotated[
        bool, typer.Option("--new-labels", help="Take labels that are not the field's.")
    ] = False,
    study: StudyOption = DEFAULT_STUDY,
    yes: YesOption = False,
) -> None:
    """Lay codes that were made elsewhere on the photos: corrections, or a --coder's answers."""
    from dayprint.cli.console import say, show

    about: dict[str, Any] = {"coder": coder, "wearer": wearer, "field": field, "tz": tz}
    about |= {"date_order": date_order, "new_labels": new_labels}
    with opened(study) as opened_study:
        found = opened_study.codes.import_file(file, dry_run=True, **about)
        kind = f"answers of {found.coder}" if found.coder else "corrections"
        if found.replaced.height:
            say(f"These earlier {kind} will be replaced:")
            show(found.replaced)
            confirm(yes or found.coder is not None, "Nothing was imported.", "Go on?")
        found = opened_study.codes.import_file(file, **about)
    codes = ", ".join(f"{number:,} for {name}" for name, number in found.codes.items())
    say(f"Imported as {kind}, on {counted(found.photos, 'photo')}: {codes}.")
    if not found.unmatched:
        say(f"Of {counted(found.rows, 'coded row')}, 0 matched nothing.")
    for note in found.notes:
        say(note)


@app.command()
def sample(
    size: Annotated[int, typer.Argument(metavar="N", help="How many more; 0 for the sheet only.")],
    field: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default, activity and your own fields.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a sheet to fill in.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Makes the draw repeatable.")] = None,
    study: StudyOption = DEFAULT_STUDY,
) -> None:
    """Draw photos at random for blind coding, or top the sample up."""
    from dayprint.cli.console import say

    with opened(study) as opened_study:
        sheet = opened_study.codes.sample(size, field=field, out=out, seed=seed)
    photos, wearers = counted(sheet.height, "photo"), counted(sheet["wearer"].n_unique(), "wearer")
    say(f"{'Drew' if size else 'The sample has'} {photos} of {wearers}.")
    if sheet.height < size:
        say("The study has no more to draw.")
    if out:
        say(f"Fill in {out} from the top, then: dayprint codes import {out} --coder NAME")
    else:
        say("To code their pictures: dayprint serve --coder NAME")
        say("For a sheet to fill in: dayprint codes sample 0 --out FILE")


@app.command()
def agreement(
    sample: Sample = None,
    field: Field = DEFAULT_FIELD,
    coders: Coders = None,
    study: StudyOption = DEFAULT_STUDY,
    wearer: WearerOption = None,
    date_order: DateOrderOption = None,
) -> None:
    """Kappa, and accuracy by label: between your coding and the model's, or two coders'."""
    about: dict[str, Any] = {"field": field, "wearer": wearer, "date_order": date_order}
    with opened(study) as opened_study:
        found = opened_study.codes.agreement(sample, coders=coders or (), **about)
    for one in filter(None, [found.between_coders, found]):
        _show(f"Between {' and '.join(one.coders)}" if one.coders else "Uncorrected labels", one)


@app.command()
def fit(
    sample: Sample = None,
    field: Field = DEFAULT_FIELD,
    coders: Coders = None,
    apply: Annotated[bool, typer.Option(help="Relabel the study with it.")] = True,
    study: StudyOption = DEFAULT_STUDY,
    wearer: WearerOption = None,
    date_order: DateOrderOption = None,
) -> None:
    """Learn your codes from a sample, scored on held-out wearers or days."""
    about: dict[str, Any] = {"field": field, "wearer": wearer, "date_order": date_order}
    with opened(study) as opened_study:
        fitted = opened_study.codes.fit(sample, coders=coders or (), apply=apply, **about)
    _show("Uncorrected labels before", fitted.before, confusion=False)
    _show(f"The classifier, on held-out {fitted.held_out_by}s", fitted.classifier)
    print("Relabelled." if apply else "Nothing was relabelled.")


def _show(title: str, found: "Agreement", *, confusion: bool = True) -> None:
    from dayprint.cli.console import say, show

    kappa = "undefined" if found.kappa is None else f"{found.kappa:.2f}"
    if found.low is not None:
        kappa += f" (95% interval {found.low:.2f} to {found.high:.2f}, by {found.clustered_by})"
    photos = counted(found.photos, "photo")
    say(f"{title}: kappa {kappa}, {found.accuracy:.0%} agree, on {photos}. {found.note}")
    if confusion:
        first, second = found.coders if len(found.coders) == 2 else ("first", "second")
        sides = f"{second} against {first}" if found.coders else "the model against the codes"
        show(found.confusion)
        say(f"By label, {sides}. Minutes are of a day like these photos.")
        show(found.by_label)
