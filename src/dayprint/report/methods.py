"""A methods paragraph that names only what this study used."""

from typing import Any

import polars as pl

from dayprint.fields import ACTIVITY, FIELDS, OBJECTS, SCENE, Field, given, with_own
from dayprint.reading import MEALS
from dayprint.report import estimates
from dayprint.report.words import count, listed
from dayprint.routines.days.habits import LEAST_MINUTES
from dayprint.routines.methods.robust.search import ANY_ROUTINE_AT
from dayprint.schema import Tables
from dayprint.social.together.presence import LONGEST_UNSEEN
from dayprint.timeline import LONGEST_WORN_GAP, OF_ROWS

_VOCABULARIES = {
    SCENE: "one of the 365 scenes of Places365",
    ACTIVITY: "one of 21 daily activities",
    OBJECTS: "the COCO objects in view",
}
_PRECISIONS = {
    "int8-merged": "8-bit arithmetic with token merging",
    "int8": "8-bit arithmetic",
}
_GROUPINGS = {
    "paper": "average linkage on cosine distance",
    "mean-shift": "mean shift",
    "spectral": "spectral clustering",
    "single": "single linkage on cosine distance",
    "complete": "complete linkage on cosine distance",
    "ward": "Ward's linkage",
    "euclidean": "average linkage on Euclidean distance",
    "manhattan": "average linkage on Manhattan distance",
}


def methods_paragraph(tables: Tables, provenance: dict[str, Any]) -> str:
    settings = provenance["settings"]
    data = "Simulated data" if provenance["simulated"] else "The data"
    from_table = (
        not provenance["simulated"] and (tables["photos"]["time_source"].is_in(OF_ROWS)).any()
    )
    stated = " or table rows (or a row's own duration, where it had one)" if from_table else ""
    sentences = [
        f"{data} were analysed with dayprint {provenance['version']}.",
        *_labels(tables, provenance),
        f"A day began at {settings['day_start_hour']:02d}:00. Worn time was the sum of gaps of at "
        f"most {LONGEST_WORN_GAP // 60} minutes between photos{stated}; all other time, and time "
        "covered only by unusable photos, counted as unobserved. Daily averages were "
        f"taken over days with at least {settings['valid_hours']:g} h of worn time.",
        *estimates.methods_sentences(tables),
    ]
    if tables["routine_summary"]["coverage"].count():
        sentences.append(_routines(settings))
    if tables["habits"].height:
        sentences.append(
            f"A habit was a label that took at least {LEAST_MINUTES} minutes on most valid days."
        )
    if tables["social"]["days"].count():
        sentences += _social(tables, provenance)
    if tables["comparisons"]["low"].count():
        sentences.append(
            "Exploratory comparisons were of wearers' mean valid days, paired where wearers were "
            "on both sides, with 95% intervals from Student's t, widened away from zero by a "
            "bootstrap-t over wearers, and not adjusted for their number."
        )
    return " ".join(sentences)


def pipelines(tables: Tables, provenance: dict[str, Any]) -> list[list[str]]:
    """The steps from photos to results, for a diagram."""
    settings = provenance["settings"]
    source = ["Photos", "SigLIP 2 labels"] if provenance["precision"] else ["Label table"]
    steps = []
    if tables["routine_summary"]["coverage"].count():
        slots = f"{settings['slot_minutes']}-minute slots"
        steps.append([*source, slots, f"Patterns ({settings['method']})"])
    if tables["social"]["days"].count():
        detector, descriptor = provenance["face_detector"], provenance["face_descriptor"]
        people = ["Photos", f"Faces ({detector})"] if detector else ["Label table", "People"]
        if descriptor:
            grouping = provenance["face_groups"]["grouping"]
            people += [f"Descriptors ({descriptor})", f"People ({grouping})"]
        counted = detector and not descriptor
        steps.append([*people, "Time in company" if counted else "Interactions", "Social profile"])
    return steps


def face_models(provenance: dict[str, Any]) -> str:
    detector = {"yunet": "YuNet", "viola-jones": "Viola–Jones"}[provenance["face_detector"]]
    descriptor = {
        "sface": "the SFace descriptor",
        "intel": "Intel's face-reidentification-retail-0095 descriptor",
        "basic": "the basic descriptor (SigLIP 2's embedding of the face)",
    }.get(provenance["face_descriptor"])
    return " and ".join(filter(None, [f"the {detector} detector", descriptor]))


def _labels(tables: Tables, provenance: dict[str, Any]) -> list[str]:
    photos, measured = tables["photos"], tables["samples"].filter(pl.col("coded") > 0)["kind"]
    fields, schemes = given(with_own(provenance["fields"])), provenance["schemes"]

    def given_by(origin: str) -> list[Field]:
        return [field for field in fields if (photos[field.origin] == origin).any()]

    sentences = []
    if own_names := provenance["fields"]:
        sentences.append(
            f"The study added its own codes for {listed(own_names, len(own_names))}, which played "
            "no part in finding patterns."
        )
    if modelled := given_by("model"):
        parts = [_scheme(field, schemes.get(field.name)) for field in modelled]
        precision = _PRECISIONS.get(provenance["precision"], f"{provenance['precision']} precision")
        model = provenance["models"].get("siglip", {}).get("from")
        labels = listed(parts, len(parts))
        is_read = photos["read_by_model"]
        which = f"{is_read.sum():,} of the {is_read.count():,} usable photos"
        which = "each usable photo" if is_read.all() else which
        sentences.append(f"SigLIP 2 ({model}; {precision}) gave {which} {labels}.")
        if not is_read.all():
            sentences.append(
                "These were one in every three minutes, and more where an event or its boundary "
                "was unsure; each other photo was represented by the nearest of them."
            )
        if photos["confidence"].count():
            sentences.append(
                "Each day was then read as a sequence of events, by a hidden Markov model over "
                "the photos' embeddings, and every photo took the labels of its event, but for "
                "objects."
            )
            own = schemes.get(ACTIVITY.name)
            if not own or set(own["labels"]) & set(MEALS):
                sentences.append(
                    "A meal counted as shared for as long as somebody was with the wearer."
                )
        if ACTIVITY in modelled and ACTIVITY.name not in (*schemes, *measured):
            sentences.append(
                "The accuracy of the zero-shot activity labels is unmeasured in this study."
            )
    if read := given_by("table"):
        kinds = listed([field.plural for field in read], len(read))
        sentences.append(f"Labels for {kinds} came from {_source(provenance)}.")
    by_person = pl.any_horizontal(pl.col(field.origin) == "person" for field in (*fields, *FIELDS))
    if corrected := photos.select(by_person.sum()).item():
        sentences.append(f"A person set the labels of {count(corrected, 'photo')}.")
    return sentences


def _source(provenance: dict[str, Any]) -> str:
    """Of what no model or person gave."""
    return "the simulation" if provenance["simulated"] else "a label table"


def _scheme(field: Field, scheme: dict[str, Any] | None) -> str:
    if not scheme:
        vocabulary = _VOCABULARIES.get(field, f"one of the study's own {field.plural}")
        return f"{vocabulary} (zero-shot)"
    how = {
        "classifier": "by a classifier fitted to a coded sample",
        "dictionary": f"by a dictionary, from its {scheme.get('of')}",
    }.get(scheme["origin"], "zero-shot")
    return f"one of the study's own {len(scheme['labels'])} {field.name} codes ({how})"


def _routines(settings: dict[str, Any]) -> str:
    slots = f"Days were cut into {settings['slot_minutes']}-minute slots."
    if settings["method"] == "dbscan":
        return (
            f"{slots} Patterns were found by DBSCAN on each slot's mean scene probabilities (label "
            f"shares where there were no embeddings) and time of day (radius "
            f"{settings['dbscan_radius']:g}, at least {settings['dbscan_min_slots']} slots, an "
            f"hour weighing {settings['dbscan_time_weight']:g}). They were not tested "
            "against chance."
        )
    if settings["method"] == "paper":
        threshold = settings["threshold"]
        cut = "chosen for each wearer from 0 to 0.05" if threshold is None else f"of {threshold:g}"
        return (
            f"{slots} Patterns were found as in “Behavioural pattern discovery from collections of "
            "egocentric photo-streams”: slots were placed by multidimensional scaling of their "
            "label distances, and each pattern was grown up to a variance of "
            f"{settings['stop_variance']:g} and cut at an inflection where its smoothed "
            "variance (Gaussian, sigma "
            f"{settings['sigma']:g}) rose faster than a threshold {cut}. They were not tested "
            "against chance."
        )
    return (
        f"{slots} Episodes with similar labels were grouped into contexts. A context was reported "
        f"as a pattern if it kept to a time of day on at least {settings['min_days']} days, more "
        "than it did when days were shifted in time at random (Benjamini–Hochberg, false discovery "
        f"rate {settings['false_discovery_rate']:g}), and met dayprint's least lift, "
        "share of days and share of its hours. A wearer had no patterns unless a pooled test of "
        f"all contexts gave p ≤ {ANY_ROUTINE_AT:g}."
    )


def _social(tables: Tables, provenance: dict[str, Any]) -> list[str]:
    sentences = []
    if provenance["face_descriptor"]:
        sentences += _groups(provenance)
    elif provenance["face_detector"]:
        sentences.append(f"Faces were counted with {face_models(provenance)}, and not identified.")
    social = tables["social"]
    if (social["days"].is_not_null() & social["face_detector"].is_null()).any():
        sentences.append(f"The people present were listed by {_source(provenance)}.")
    if decided := tables["people"]["decided"].sum():
        sentences.append(f"A person set the status of {count(int(decided), 'group')} of faces.")
    sentences += _company(tables, provenance)
    if tables["interactions"]["resumed"].any():
        sentences.append(
            "An interaction that was interrupted by removed photos counted once, without that time."
        )
    if tables["social_intervals"]["low"].count():
        sentences.append("Intervals are 95% percentile intervals from resampling valid days.")
    return sentences


def _groups(provenance: dict[str, Any]) -> list[str]:
    """As they were made. Once pictures are erased, the settings may say otherwise."""
    made = provenance["face_groups"]
    how = (
        "linking each day's faces into tracks and the tracks into people"
        if made["grouping"] == "tracks"
        else f"{_GROUPINGS[made['grouping']]}, followed by a Pearson check of each group"
    )
    cut = "" if made["cut"] is None else f" (cut at {made['cut']:g})"
    sentences = [
        f"Faces were found and described with {face_models(provenance)}, and grouped within "
        f"each wearer{cut} by {how}."
    ]
    if made["corrections"]:
        sentences.append(f"A person corrected the groups {count(made['corrections'], 'time')}.")
    if provenance["face_descriptor"] == "basic":
        sentences.append("Measures that need a face to be known on another day were left out.")
    if provenance["settings"]["grouping"] == "tracks":
        sentences.append(
            "Distant or fleeting faces, pictures and mirrors were not counted as company."
        )
    return sentences


def _company(tables: Tables, provenance: dict[str, Any]) -> list[str]:
    settings = provenance["settings"]
    is_counted = provenance["face_detector"] and not provenance["face_descriptor"]
    limits = (
        f"lasting at least {settings['min_minutes']:g} min, with gaps of up to "
        f"{settings['gap_minutes']:g} min bridged"
    )
    seen = "any nearby face" if is_counted else "one person"
    interaction = f"An interaction was a run of sightings of {seen} {limits}."
    was_read = provenance["face_detector"] and tables["photos"]["confidence"].count()
    if not was_read or settings["grouping"] != "tracks":
        return [interaction, "Time alone was worn time outside every interaction."]
    sittings = (
        "While the wearer stayed in one place, repeated signs of somebody close by, with or "
        f"without a face, made a spell of company {limits} (twice that at a table or in a car). A "
        "spell reached to the edges of its event where these were as near."
    )
    if {ACTIVITY.name, SCENE.name} & set(provenance["schemes"]):
        sittings += " These events were read with dayprint's labels, not the study's own."
    alone = "Time alone was worn time outside all company."
    if is_counted:
        return [sittings, alone]
    extended = (
        "An interaction extended through a spell in which its person was seen repeatedly, and "
        f"across up to {LONGEST_UNSEEN * settings['gap_minutes']:g} min at one table or on a "
        "journey. Faces on screens, and people seen only in shops, audiences or public transport, "
        "were left out. A spell with no known face added no person."
    )
    return [interaction, sittings, extended, alone]
