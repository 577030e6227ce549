"""`study.codes`: label with a study's own scheme, and measure agreement with people's coding."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from dayprint import fields, sources
from dayprint.coding.agreement import Agreement, between_coders, with_the_model
from dayprint.coding.answering import Answering
from dayprint.coding.classifier import Fit, cross_fit, learn, lessons, score
from dayprint.coding.drawing import draw_sample, usual_fields, write_sheet
from dayprint.coding.importing import ImportedCodes, import_codes
from dayprint.coding.labels import field_called, labels_of
from dayprint.coding.laying import TableHints
from dayprint.coding.samples import coded_sample
from dayprint.coding.schemes import SchemeInUse, drop_scheme, relabel, use_scheme
from dayprint.errors import InputError
from dayprint.fields import ACTIVITY


class Codes(Answering):
    """No photo is read again: the stored embeddings are enough."""

    def use(
        self,
        vocabulary: str | Path | None,
        *,
        field: str = ACTIVITY.name,
        fine: str | None = None,
    ) -> SchemeInUse:
        """Give a field a scheme, and relabel the photos with it.

        Args:
            vocabulary: A list of labels, a table of `label` and `description`, or a dictionary of
                `annotation` and `label`. None goes back to dayprint's own labels, or takes a field
                of the study's own out of its tables.
            field: "activity", "scene", or any other name, which adds a field.
            fine: The field whose codes a dictionary maps; by default, the activity.
        """
        with self._workspace.editing() as store:
            chosen = field_called(store, field, may_be_new=vocabulary is not None)
            if vocabulary is None:
                return drop_scheme(store, chosen)
            path = Path(vocabulary).expanduser()
            return use_scheme(store, path, chosen, fine, self._workspace.models)

    def labels(self, field: str = ACTIVITY.name) -> list[str]:
        """The labels to choose from: its scheme's, or else dayprint's own and the label tables'.

        Args:
            field: "activity", "scene", or one of the study's own.
        """
        with self._workspace.reading() as store:
            return labels_of(store, field_called(store, field))

    @staticmethod
    def is_not_observed(label: str) -> bool:
        """Whether a code says that nothing could be seen, so that its time is not worn time.

        Args:
            label: Such a code begins `uncodeable`, `uncodable`, `not observed` or `unobserved`.
        """
        return fields.is_not_observed(label)

    def import_file(
        self,
        file: str | Path,
        *,
        coder: str | None = None,
        wearer: str | None = None,
        field: str | None = None,
        date_order: sources.DateOrder | None = None,
        tz: str | None = None,
        new_labels: bool = False,
        dry_run: bool = False,
    ) -> ImportedCodes:
        """Lay codes that were made elsewhere on the study's photos, without asking.

        Args:
            file: A sample sheet that is filled in, a diary, or an export of the Oxford browser.
            coder: Whose answers they are. These change no label. Without one they are corrections.
            wearer: Whose photos, if the file does not say.
            field: Take only this one. An export's `annotation` is then of it, not the activity.
            date_order: "dmy" or "mdy", where the photos do not show how 01/02/2026 is meant.
            tz: The zone that times in UTC were converted from; by default, the wearer's.
            new_labels: Take labels that are not the field's, even if they look like slips.
            dry_run: Only say what would be stored, and what it would replace.
        """
        hints = TableHints(wearer, date_order, tz and sources.check_zone(tz))
        with self._workspace.reading() if dry_run else self._workspace.editing() as store:
            chosen, path = field_called(store, field) if field else None, Path(file).expanduser()
            return import_codes(
                store, path, chosen, coder, hints, new_labels=new_labels, dry_run=dry_run
            )

    def sample(
        self,
        size: int,
        *,
        field: str | None = None,
        out: str | Path | None = None,
        seed: int | None = None,
    ) -> pl.DataFrame:
        """Draw photos at random for blind coding, and give their sheet, in random order.

        Args:
            size: How many more to draw. 0 draws none, and gives the sheet of the whole sample.
            field: What to code; by default, the activity and each field with an own scheme.
            out: A new CSV file for the sheet: `wearer`, `photo`, `time` and a column a field.
            seed: Makes the draw repeatable.
        """
        with self._workspace.editing() as store:
            names = [field_called(store, field).name] if field else usual_fields(store)
            sheet = draw_sample(store, size, names, seed, self._workspace.progress)
            if out is not None:
                write_sheet(sheet, Path(out).expanduser())
            return sheet

    def agreement(
        self,
        sample: str | Path | None = None,
        *,
        field: str = ACTIVITY.name,
        wearer: str | None = None,
        date_order: sources.DateOrder | None = None,
        coders: str | Sequence[str] = (),
    ) -> Agreement:
        """Compare the model's uncorrected labels with people's, or coders with each other.

        Args:
            sample: A table of coded photos or times; by default, the coders' answers, or if there
                are none, the study's corrections.
            field: Which label.
            wearer: Whose, if the sample does not say.
            date_order: "dmy" or "mdy": how the sample means 01/02/2026.
            coders: One, to compare with the model; or several, to compare with each other.
        """
        names, hints = _names(coders), TableHints(wearer, date_order)
        with self._workspace.reading() as store:
            chosen = field_called(store, field)
            coded = coded_sample(store, _path(sample), chosen, hints, names)
            between = between_coders(coded)
            if len(names) < 2:
                return replace(with_the_model(store, chosen, coded), between_coders=between)
            if between is None:
                raise InputError(f"No two of these coders gave one photo its {chosen.name}.")
            return between

    def fit(
        self,
        sample: str | Path | None = None,
        *,
        field: str = ACTIVITY.name,
        wearer: str | None = None,
        date_order: sources.DateOrder | None = None,
        coders: str | Sequence[str] = (),
        apply: bool = True,
    ) -> Fit:
        """Learn the sample's codes, and score them on held-out wearers or days.

        Args:
            sample: A table as for `agreement`, like `field`, `wearer` and `date_order`; by default,
                the coders' answers and the study's corrections.
            coders: Learn from the answers of these alone.
            apply: Whether to relabel the study with what was learnt.
        """
        names, hints = _names(coders), TableHints(wearer, date_order)
        with self._workspace.editing() if apply else self._workspace.reading() as store:
            if store.state.is_erased or not store.photos.any_file():
                raise InputError("A classifier needs photos, with embeddings that are not erased.")
            chosen = field_called(store, field)
            coded = coded_sample(store, _path(sample), chosen, hints, names, with_corrections=True)
            fitted = score(store, chosen, coded)
            if apply:
                relabel(store, chosen, learn(store, lessons(coded)))
                if store.state.draw_rates:  # A later draw owes nothing to what was learnt.
                    cross_fit(store, chosen, lessons(coded))
            return fitted


def _names(coders: str | Sequence[str]) -> Sequence[str]:
    return [coders] if isinstance(coders, str) else coders


def _path(sample: str | Path | None) -> Path | None:
    return Path(sample).expanduser() if sample else None
