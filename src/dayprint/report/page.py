"""Put the page together."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from dayprint.report import cautions, estimates, findings, habits, methods, people, words
from dayprint.report.charts import WearerCharts
from dayprint.report.comparisons import comparison_blocks
from dayprint.report.diagnostics import diagnose
from dayprint.report.figures import Figures, style
from dayprint.report.profiles import MOST_TOLD_APART, TRAITS, ProfileCharts, intervals
from dayprint.report.results import Row, Thumbnail, WearerResults, split_wearers
from dayprint.report.time_use_across import time_use_across
from dayprint.routines.days.habits import LEAST_MINUTES
from dayprint.schema import Tables

MOST_UNFOLDED = 8
MOST_WEARERS = 100


def render_report(
    tables: Tables,
    provenance: dict[str, Any],
    *,
    thumbnail: Thumbnail,
    shared: bool = False,
    figures: Figures | None = None,
) -> str:
    """The page for all wearers' `tables`: the same bytes for the same input.

    `thumbnail` gives the relative link to the picture of a photo's key or a face's id, or None. It
    is asked once for each picture that is shown. A `shared` page has study days in place of dates.
    The page's main charts are left in `figures`.
    """
    figures = figures or Figures(simulated=provenance["simulated"])
    wearers = split_wearers(tables, provenance, cache(thumbnail), shared)
    return (
        _environment()
        .get_template("page.html")
        .render(
            provenance=provenance,
            shared=shared,
            wearers=wearers,
            sections=[_section(wearer, figures) for wearer in wearers[:MOST_WEARERS]],
            folded=len(wearers) > MOST_UNFOLDED,
            time_use=time_use_across(tables, provenance, figures) if len(wearers) > 1 else [],
            comparisons=comparison_blocks(tables, provenance, figures),
            profiles=ProfileCharts(wearers, figures),
            findings=findings.cohort_findings(wearers) if len(wearers) > 1 else [],
            cautions=cautions.study_cautions(tables, provenance),
            estimates=estimates.estimate_sections(tables, figures),
            face_models=provenance["face_detector"] and methods.face_models(provenance),
            methods=methods.methods_paragraph(tables, provenance),
            pipelines=methods.pipelines(tables, provenance),
        )
    )


def _section(wearer: WearerResults, figures: Figures) -> Row:
    section: Row = {"wearer": wearer, "cautions": cautions.wearer_cautions(wearer)}
    if not wearer.routine["slots"]:
        return section | {"findings": findings.wearer_findings(wearer, {}), "charts": None}
    cards, uses = habits.pattern_cards(wearer), habits.time_use(wearer)
    return section | {
        "findings": findings.wearer_findings(wearer, uses),
        "charts": WearerCharts(wearer, figures),
        "cards": cards,
        "habits": habits.largest_habits(wearer),
        "close_up": habits.day_up_close(wearer),
        "uses": uses,
        "intervals": intervals(wearer),
        "people": people.person_cards(wearer),
        "others": people.not_company(wearer),
        "diagnostics": diagnose(wearer, cards),
    }


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("dayprint.report"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: words.printable(value) if type(value) is str else value,
    )
    said = ("number", "percent", "duration", "count", "listed", "short", "label")
    environment.filters |= {name: getattr(words, name) for name in said}
    environment.filters["days_kept"] = habits.days_kept
    environment.globals.update(
        HABIT_MINUTES=LEAST_MINUTES,
        TRAITS=TRAITS,
        MOST_TOLD_APART=MOST_TOLD_APART,
        PATTERN_COLOURS=style.PATTERNS,
        LINES=style.LINES,
        UNKNOWN=words.UNKNOWN,
        duration=words.duration,
    )
    return environment
