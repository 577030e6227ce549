"""The way in: photos with their capture times, and the tables that people bring."""

from dayprint.sources.captures import Captures, read_captures
from dayprint.sources.clock import ClockShift, check_zone, localise, parse_shift, reset_clock
from dayprint.sources.files import find_files, wearer_folders
from dayprint.sources.shots import Hints
from dayprint.sources.tables.coding import PHOTO_NAME, comparable_names, read_codes
from dayprint.sources.tables.dates import DateOrder
from dayprint.sources.tables.design import Design, read_design
from dayprint.sources.tables.label_tables import read_label_table
from dayprint.sources.tables.labels import label_key, unify_labels
from dayprint.sources.tables.roster import Window, read_roster
from dayprint.sources.tables.rows import SKIPPED, LabelTable
from dayprint.sources.tables.schemes import Dictionary, Vocabulary, read_scheme
from dayprint.sources.tables.sheets import is_label_table
from dayprint.sources.tables.times import parse_time
from dayprint.sources.wearer_clock import Clock, ClockKind

__all__ = [
    "PHOTO_NAME",
    "SKIPPED",
    "Captures",
    "Clock",
    "ClockKind",
    "ClockShift",
    "DateOrder",
    "Design",
    "Dictionary",
    "Hints",
    "LabelTable",
    "Vocabulary",
    "Window",
    "check_zone",
    "comparable_names",
    "find_files",
    "is_label_table",
    "label_key",
    "localise",
    "parse_shift",
    "parse_time",
    "read_captures",
    "read_codes",
    "read_design",
    "read_label_table",
    "read_roster",
    "read_scheme",
    "reset_clock",
    "unify_labels",
    "wearer_folders",
]
