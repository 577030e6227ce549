"""All that one coder may see and do: the drawn photos, their neighbours, and their own answers."""

import threading
from dataclasses import dataclass

import polars as pl

from dayprint.coding import answers
from dayprint.coding.labels import codable
from dayprint.coding.neighbours import NONE_AROUND, Neighbours
from dayprint.errors import InputError
from dayprint.store import Store
from dayprint.text import digest
from dayprint.workspace import Workspace

_MOST_REMEMBERED = 50


class NotAskedError(InputError):
    """The photo was never drawn for this field, or has left the study."""


@dataclass(frozen=True)
class Plan:
    """What is asked of every coder."""

    questions: pl.DataFrame
    """The photo's `id`, `key` and `number`, from 1, and the `field`. They are in order."""
    around: pl.DataFrame
    """As from `Neighbours.around`."""
    labels: dict[str, list[str]]
    """Those to choose from, for each field that is asked."""
    visible: frozenset[str]
    """The keys of the drawn photos and their neighbours."""


class Desk:
    def __init__(self, workspace: Workspace, coder: str, neighbours: Neighbours) -> None:
        self._workspace, self._neighbours = workspace, neighbours
        self._planning = threading.Lock()
        self._planned: tuple[object, Plan] | None = None
        with workspace.reading() as store:
            self.coder = answers.coder_called(store, coder)
            if not store.draws.count():
                raise InputError("No photo is drawn to code. Draw some: dayprint codes sample 200")
            if self._plan(store).questions.is_empty():
                raise InputError(
                    "The sample has nothing to show: it is of a label table, its pictures are "
                    "erased, or its fields are gone. `dayprint codes import --coder` takes a sheet."
                )

    def plan(self) -> Plan:
        with self._workspace.reading() as store:
            return self._plan(store)

    def so_far(self) -> tuple[Plan, pl.DataFrame]:
        """The plan, and its questions with this coder's `label`, or null."""
        with self._workspace.reading() as store:
            plan, own = self._plan(store), store.answers.to_questions(self.coder)
        return plan, plan.questions.join(own, ["id", "field"], "left", maintain_order="left")

    def labels_used(self, field: str) -> list[str]:
        """In the order in which this coder first chose them. Mending an answer keeps it."""
        with self._workspace.reading() as store:
            return store.state.labels_used.get(digest(self.coder, field), [])

    def answer(self, key: str, field: str, label: str) -> None:
        self.plan()  # Any long reading is done before others are kept from writing.
        with self._workspace.answering() as store:
            plan = self._plan(store)
            asked = plan.questions.filter(key=key, field=field)
            if asked.is_empty():
                raise NotAskedError("That photo is not in the sample any more.")
            if label not in plan.labels[field]:
                raise InputError("That is not among the labels now. Reload the page.")
            answers.save_answer(store, asked["id"].item(), field, self.coder, label)
            everyones, whose = store.state.labels_used, digest(self.coder, field)
            if label not in (used := everyones.get(whose, [])) and len(used) < _MOST_REMEMBERED:
                store.state.labels_used = everyones | {whose: [*used, label]}

    def _plan(self, store: Store) -> Plan:
        """It is made again whenever another dayprint has drawn, forgotten or relabelled."""
        revisions = [(wearer.id, wearer.revision) for wearer in store.wearers.all()]
        basis = (revisions, store.draws.count(), store.state.is_erased)
        with self._planning:
            if self._planned is None or self._planned[0] != basis:
                self._planned = basis, _new_plan(store, self._neighbours)
            return self._planned[1]


def _new_plan(store: Store, neighbours: Neighbours) -> Plan:
    fields, asked = codable(store), answers.asked(store).filter(not store.state.is_erased)
    each = (
        neighbours.around(store, wearer, keys)
        for wearer in store.wearers.all()
        if (keys := asked.filter(wearer=wearer.name)["key"]).len()
    )
    around = pl.concat([NONE_AROUND, *each])
    questions = asked.filter(pl.col("key").is_in(around["of"].implode())).select(
        "id", "key", "field", number=pl.col("order").rank("dense")
    )
    labels = {
        name: answers.choices(store, fields[name]) for name in fields if name in questions["field"]
    }
    return Plan(questions, around, labels, frozenset(around["key"]))
