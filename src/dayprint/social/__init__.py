"""One wearer's social life: faces → people → interactions → traits.

`identify_people` groups faces and applies the user's decisions, with the modules of `identity/`.
`describe_social` gives the tables, with those of `together/`.
"""

from dayprint.social.describe import describe_social, in_company, time_by_company
from dayprint.social.identity.conflicts import Conflicts, find_conflicts
from dayprint.social.identity.decisions import (
    KEPT,
    MARKS,
    Decision,
    People,
    mark_person,
    merge_people,
    move_faces,
    name_person,
    split_person,
    tell_apart,
)
from dayprint.social.identity.people import identify_people
from dayprint.social.identity.replay import Replay
from dayprint.social.identity.revising import (
    Decisions,
    undone_with,
    with_true_groups,
    without_faces,
)
from dayprint.social.identity.suggestions import suggest_merges
from dayprint.social.settings import GROUPINGS, SocialSettings
from dayprint.social.tables import PROFILES, TABLES, TRAITS
from dayprint.social.together.traits import compare_profiles

__all__ = [
    "GROUPINGS",
    "KEPT",
    "MARKS",
    "PROFILES",
    "TABLES",
    "TRAITS",
    "Conflicts",
    "Decision",
    "Decisions",
    "People",
    "Replay",
    "SocialSettings",
    "compare_profiles",
    "describe_social",
    "find_conflicts",
    "identify_people",
    "in_company",
    "mark_person",
    "merge_people",
    "move_faces",
    "name_person",
    "split_person",
    "suggest_merges",
    "tell_apart",
    "time_by_company",
    "undone_with",
    "with_true_groups",
    "without_faces",
]
