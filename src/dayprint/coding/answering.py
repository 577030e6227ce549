"""The part of `study.codes` that takes coders' answers, and settles their disagreements."""

from collections.abc import Iterable

import polars as pl

from dayprint.coding import answers
from dayprint.coding.desk import Desk
from dayprint.coding.labels import codable, field_called
from dayprint.coding.neighbours import Neighbours
from dayprint.fields import ACTIVITY
from dayprint.store import SETTLED
from dayprint.workspace import Workspace


class Answering:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._neighbours = Neighbours()

    def questions(self) -> pl.DataFrame:
        """What the sample asks, in the order in which to code it: `wearer`, `key` and `field`."""
        with self._workspace.reading() as store:
            return answers.asked(store).select("wearer", "key", "field")

    def fields_in_hand(self) -> list[str]:
        """Those that the sample asks about, or that a coder has answered."""
        with self._workspace.reading() as store:
            in_hand = {*answers.asked(store)["field"].unique(), *store.answers.fields()}
            return [name for name in codable(store) if name in in_hand]

    def choices(self, field: str = ACTIVITY.name) -> list[str]:
        """What a coder can answer: the field's labels, with one for "not observed" among them.

        Args:
            field: "activity", "scene", or one of the study's own.
        """
        with self._workspace.reading() as store:
            return answers.choices(store, field_called(store, field))

    def answer(
        self, key: str, label: str | None, *, coder: str, field: str = ACTIVITY.name
    ) -> None:
        """Save what a coder says of a photo, in place of what they said before. No label changes.

        Args:
            key: The photo's, from `questions` or the `photos` table.
            label: One of the `choices`. None takes the answer back.
            coder: Their name. Case and spacing do not count.
            field: What the answer is about.
        """
        with self._workspace.answering() as store:
            who = answers.coder_called(store, coder)
            answers.give_answer(store, key, field_called(store, field), who, label)

    def settle(self, key: str, label: str | None, *, field: str = ACTIVITY.name) -> None:
        """Give the answer that counts in place of the coders' mean. Their own answers stay.

        Args:
            key: The photo's, as from `disagreements`.
            label: One of the `choices`, or one that a coder gave. None undoes the settling.
            field: What the answer is about.
        """
        with self._workspace.answering() as store:
            answers.give_answer(store, key, field_called(store, field), SETTLED, label)

    def answers(self, *, field: str | None = None, coder: str | None = None) -> pl.DataFrame:
        """`wearer`, `photo`, `time`, `key`, `field`, `coder` (null if settled) and `label`.

        Args:
            field: Only those about this.
            coder: Only theirs.
        """
        with self._workspace.reading() as store:
            names = codable(store) if field is None else [field_called(store, field).name]
            found = answers.list_answers(store, names)
            if coder is not None:
                found = found.filter(coder=answers.coder_called(store, coder))
            return found

    def disagreements(self, field: str = ACTIVITY.name) -> pl.DataFrame:
        """The photos on which coders differ, or that are settled; the drawn ones first.

        Each has `wearer`, `photo`, `time`, `key`, whether it was `drawn`, the lists `coders` and
        `labels`, and the `settled` label, or null.

        Args:
            field: What they differ about.
        """
        with self._workspace.reading() as store:
            return answers.disagreements(store, field_called(store, field))

    def progress(self) -> pl.DataFrame:
        """For each `field` and `coder`, how many photos they have `coded` of those `drawn`."""
        with self._workspace.reading() as store:
            return answers.progress(store)

    def neighbours(self, keys: Iterable[str], *, wearer: str | None = None) -> pl.DataFrame:
        """Each photo, as `of`, with the `key` of those that a coder sees around it, and itself.

        Args:
            keys: The photos. `seconds` says how much later each neighbour was taken.
            wearer: Whose they are.
        """
        with self._workspace.reading() as store:
            chosen = store.wearers.one(wearer)
            return self._neighbours.around(store, chosen, pl.Series(list(keys), dtype=pl.String))

    def desk(self, coder: str) -> Desk:
        """What `dayprint serve --coder` works on.

        Args:
            coder: Their name.
        """
        return Desk(self._workspace, coder, self._neighbours)
