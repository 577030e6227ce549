"""The study's random sample: which photos could be drawn, which were, and what is asked of them."""

import polars as pl

from dayprint.store.answers import SETTLED
from dayprint.store.database import AMONG, Part, listed
from dayprint.store.state import State
from dayprint.store.wearers import Wearer
from dayprint.text import digest

_ANSWERS = {"id": pl.Int64, "field": pl.String, "coder": pl.String, "label": pl.String}
_QUESTIONS = {
    "id": pl.Int64,
    "wearer": pl.String,
    "key": pl.String,
    "field": pl.String,
    "order": pl.Int64,
}


class Draws(Part):
    def questions(self) -> pl.DataFrame:
        """A row for each drawn photo and `field` to code, with its `id`, `wearer` and `key`.

        They come in the `order` to show them in, which is random within each round. A top-up
        comes after what was drawn before it.
        """
        asked = (
            "(SELECT photos.id, name AS wearer, key, field, "
            'dense_rank() OVER (ORDER BY round, turn) AS "order" FROM questions '
            "CROSS JOIN draws USING (photo) CROSS JOIN photos ON photos.id = questions.photo "
            'JOIN wearers ON wearers.id = wearer WHERE set_aside IS NULL) ORDER BY "order", field'
        )
        return self._db.frame(_QUESTIONS, asked)

    def answers(self) -> pl.DataFrame:
        """Those about drawn photos: `id`, `field`, `coder`, `label` and `is_settled`."""
        given = (
            "(SELECT photo AS id, field, coder, label FROM draws CROSS JOIN answers USING (photo)) "
            "ORDER BY id, field, coder"
        )
        return self._db.frame(_ANSWERS, given).with_columns(is_settled=pl.col("coder") == SETTLED)

    def version(self) -> str:
        """A name that changes with the sample and its answers."""
        asked = self._db.execute("SELECT * FROM questions ORDER BY photo, field").fetchall()
        return digest(State(self._db).draw_rates, asked, self.answers().rows())

    def count(self) -> int:
        """Of the questions."""
        return int(self._db.value("SELECT count(*) FROM questions"))

    def drawable(self, wearer: Wearer) -> pl.DataFrame:
        """Each photo's `id`, `first_round` and `size`; and `round` and `turn`, if it was drawn."""
        columns = {"id": pl.Int64, "first_round": pl.Int64, "size": pl.Float64}
        theirs = (
            "(SELECT id, first_round, drawable.size FROM photos "
            "JOIN drawable ON drawable.photo = id WHERE wearer = ?)"
        )
        photos = self._db.long_frame(columns, theirs, wearer.id)
        return photos.join(self.drawn(wearer), "id", "left", maintain_order="left")

    def drawn(self, wearer: Wearer) -> pl.DataFrame:
        """The `id`, `round` and `turn` of each of their photos that was drawn."""
        columns = {"id": pl.Int64, "round": pl.Int64, "turn": pl.Float64}
        theirs = "draws CROSS JOIN photos ON id = draws.photo WHERE wearer = ?"
        return self._db.frame(columns, theirs, wearer.id)

    def admit(self, photos: pl.DataFrame) -> None:
        """Let them be drawn: rows of `id`, `first_round` and `size`."""
        self._db.insert("drawable", photos.select("first_round", "size", photo="id"))

    def keep_only(self, ids: pl.Series) -> None:
        """The others' answers stay. If they are admitted again, it is as new photos."""
        self._db.execute(f"DELETE FROM drawable WHERE photo NOT {AMONG}", (listed(ids),))

    def add(self, photos: pl.DataFrame) -> None:
        """Rows of `id`, `round` and `turn`."""
        self._db.insert("draws", photos.select("round", "turn", photo="id"))

    def ask(self, questions: pl.DataFrame) -> None:
        """Rows of `id` and `field`."""
        self._db.insert("questions", questions.select("field", photo="id"))
