"""What people call the columns of their tables."""

import re
from collections.abc import Iterable, Mapping

from dayprint.fields import Field

Spellings = Mapping[str, str]
"""For each column, its headers as `header_key` gives them, the most fitting first."""

WEARER = "wearer wearerid participant participantid subject subjectid"
PHOTO = "photo image file filename"
START = "start starttime startdatetime timestart starts startat begin begintime from onset"
END = "end endtime enddatetime timeend ends endat stop stoptime finish finishtime to until"

_WHO_AND_WHEN = {
    "time": "time timestamp datetime localtime capturetime",
    "start": START,
    "end": END,
    "date": "date startdate diarydate day diaryday studyday daynumber dayno weekday",
    "end_date": "enddate",
    "month": "month",
    "utc_offset": "utcoffset",
    "wearer": WEARER,
    "photo": PHOTO,
}


def header_key(header: str) -> str:
    """Without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", header.casefold())


def headers_of(field: Field) -> str:
    singular = field.name.removesuffix("s") if field.is_list else field.name
    return " ".join(header_key(name) for name in (field.name, field.plural, singular))


def table_spellings(fields: Iterable[Field]) -> dict[str, str]:
    """The columns that say whose a row is and when it was, and one for each field."""
    labels = {field.name: headers_of(field) for field in fields}
    # In a study with a field called `subject`, that header no longer names the wearer.
    taken = {header_key(name) for name in labels}
    others = {
        column: " ".join(header for header in headers.split() if header not in taken)
        for column, headers in _WHO_AND_WHEN.items()
    }
    return others | labels
