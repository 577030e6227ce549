"""What the app asks before it acts."""

from collections.abc import Mapping

from dayprint.app.visit import Reply


def ask(question: str, about: str, yes: str, *choices: Reply) -> Reply:
    """The same request is sent again once it is `confirmed`, with an answer to each choice."""
    return {"ask": question, "about": about, "yes": yes, "choices": choices}


def choice(field: str, legend: str, options: Mapping[str, str]) -> Reply:
    """`options` are words by value. The first is proposed."""
    return {"field": field, "legend": legend, "options": list(options.items())}
