"""What the report says of the people whom a wearer met."""

import polars as pl

from dayprint.report.results import Row, WearerResults

MOST_PEOPLE = 18
_FACES = 4


def person_cards(wearer: WearerResults) -> list[Row]:
    """The longest companions, each with `pictures` of their clearest faces."""
    people = wearer.companions.head(MOST_PEOPLE)
    clarity = pl.col("score") * pl.col("h").sqrt()
    rank_in_its_day = pl.int_range(pl.len()).over("person", "day")
    # The best face of each day comes first, so that a wrong grouping across days shows.
    faces = (
        wearer.tables["faces"]
        .filter(pl.col("person").is_in(people["person"].implode()))
        .sort(-clarity, "time", "face")
        .sort(rank_in_its_day, maintain_order=True)
        .group_by("person", maintain_order=True)
        .agg(pl.col("face").head(_FACES))
    )
    chosen = dict(faces.iter_rows())
    cards = people.to_dicts()
    for card in cards:
        links = [wearer.picture(face) for face in chosen.get(card["person"], [])]
        card["pictures"] = [link for link in links if link]
        card["when"] = when_seen(card)
    return cards


def when_seen(person: Row) -> str:
    first, last = person["first_seen"], person["last_seen"]
    if first.date() == last.date():
        return f"between {first:%H:%M} and {last:%H:%M}"
    hour = int(person["usual_time"][:2])
    return f"most often between {hour:02d}:00 and {(hour + 1) % 24:02d}:00"


def not_company(wearer: WearerResults) -> list[tuple[str, int]]:
    """How many were seen without an interaction, by status."""
    others = wearer.tables["people"].filter(interactions=0)
    return others.group_by("status").len().sort("len", "status", descending=[True, False]).rows()
