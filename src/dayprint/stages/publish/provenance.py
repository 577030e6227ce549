"""The record of how a study's results were made."""

from typing import Any

from dayprint.fields import names, own
from dayprint.stages.assign import how_grouped
from dayprint.store import Store
from dayprint.version import __version__
from dayprint.vision.weights import MODEL_FILES


def provenance(store: Store) -> dict[str, Any]:
    """Everything but `wearers` and `deletions` is fit to share."""
    state, recipe = store.state, store.state.recipe
    return {
        "version": __version__,
        "simulated": state.is_simulated,
        "precision": recipe and recipe.precision,
        "photos_skimmed": store.photos.count_skimmed(),
        "faces": recipe and recipe.faces,
        "face_detector": recipe and recipe.detector,
        "face_descriptor": recipe and recipe.descriptor,
        "face_groups": how_grouped(store),
        "models": {
            key: {
                "title": MODEL_FILES[key].title,
                "from": MODEL_FILES[key].repository,
                "sha256": sha,
            }
            for key, sha in (recipe.in_use if recipe else {}).items()
        },
        "fields": names(own(state.fields)),
        "schemes": state.schemes,
        "settings": state.settings.flat(),
        "pictures_erased": state.is_erased,
        "wearers": {
            wearer.name: {
                "zone": wearer.clock.zone,
                **wearer.clock.as_record(),
                "sources": sorted({source.path for source in store.sources.of(wearer)}),
                "signed_off": wearer.signed_off,
            }
            for wearer in store.wearers.all()
        },
        "deletions": store.deletions.log().to_dicts(),
    }
