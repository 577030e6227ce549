"""One wearer's social life: faces → people → interactions → traits.

`identify_people` groups faces and applies the user's decisions, with the modules of `identity/`.
`describe_social` gives the tables, with those of `together/`.
"""

from dayprint.social.describe import describe_social, in_company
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
)
from dayprint.social.identity.people import identify_people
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
    "Decision",
    "People",
    "SocialSettings",
    "compare_profiles",
    "describe_social",
    "identify_people",
    "in_company",
    "mark_person",
    "merge_people",
    "move_faces",
    "name_person",
    "split_person",
    "suggest_merges",
]
