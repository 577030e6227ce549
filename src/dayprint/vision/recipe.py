"""Which models label a study's photos. A study chooses once, and keeps its choice."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from dayprint.errors import InputError
from dayprint.vision.cache import checksum
from dayprint.vision.encoder import PRECISIONS, best_precision
from dayprint.vision.runtime import DEVICES
from dayprint.vision.weights import MODEL_FILES, ModelFiles, RefusedError

FACE_MODES = ("auto", "sface", "intel", "basic", "count", "off")
DESCRIPTORS = ("sface", "intel", "basic")
_BEST_FIRST = ("intel", "sface")
"""By `python -m benchmarks.faces`: Intel's knows profiles better, at about half the cost."""


@dataclass(frozen=True)
class Recipe:
    precision: str
    faces: str = "off"
    checksums: dict[str, str] = field(default_factory=dict)
    """By key in MODEL_FILES. With faces `off`, also of the files that stored faces came from."""

    @property
    def in_use(self) -> dict[str, str]:
        """The checksums of the files that label photos now."""
        if self.faces == "off":
            return {key: sha for key, sha in self.checksums.items() if key == "siglip"}
        return self.checksums

    @property
    def detector(self) -> str | None:
        if self.faces == "off":
            return None
        return "yunet" if "yunet" in self.checksums else "viola-jones"

    @property
    def descriptor(self) -> str | None:
        return self.faces if self.faces in DESCRIPTORS else None

    @property
    def face_models(self) -> str | None:
        """Such as `yunet+intel`. Faces found under different names are never used together."""
        return "+".join(filter(None, (self.detector, self.descriptor))) or None


@dataclass(frozen=True)
class ModelChoice:
    """What the user asks of one run. None leaves it to the study."""

    faces: str | None = None
    precision: str | None = None
    device: str = "cpu"
    is_quick: bool = False

    def __post_init__(self) -> None:
        for name, allowed in {
            "faces": FACE_MODES,
            "precision": PRECISIONS,
            "device": DEVICES,
        }.items():
            if (value := getattr(self, name)) not in (None, *allowed):
                raise InputError(f"--{name} must be one of {', '.join(allowed)}, not {value!r}.")


def choose_recipe(kept: Recipe | None, files: ModelFiles, choice: ModelChoice) -> Recipe:
    """What the study has `kept`, with what the user now asks for. Fetches what a change needs."""
    faces, precision = choice.faces, choice.precision
    if kept and precision not in (None, kept.precision):
        raise InputError(
            f"This study is labelled at {kept.precision}, and labels of two precisions would not "
            f"compare. Start a new study for {precision}."
        )
    if kept and faces in (None, "auto", kept.faces):
        return kept
    recipe = Recipe(kept.precision if kept else precision or best_precision(choice.device))
    recorded = kept.checksums if kept else {"siglip": str(MODEL_FILES["siglip"].sha256)}
    if faces == "off":
        return replace(recipe, checksums=recorded)
    if faces == "count":
        keys = ["yunet"] if _can_be_had(files, "yunet") else []
    elif faces in (None, "auto"):
        faces = _best_descriptor(files)
        keys = [] if faces == "basic" else ["yunet", faces]
    else:
        keys = [] if faces == "basic" else ["yunet", str(faces)]
    checksums = {"siglip": str(MODEL_FILES["siglip"].sha256)}
    checksums |= {key: checksum(files.get(key, recorded.get(key))) for key in keys}
    return replace(recipe, faces=str(faces), checksums=checksums)


def check_files(recipe: Recipe, files: ModelFiles) -> dict[str, Path]:
    """Fetch what `recipe` needs, and see that the files are the very ones that it began with."""
    paths = {key: files.get(key, recorded) for key, recorded in recipe.in_use.items()}
    for key, path in paths.items():
        if checksum(path) != recipe.checksums[key]:
            raise InputError(f"{path} is not the file that this study's photos were labelled with.")
    return paths


def _best_descriptor(files: ModelFiles) -> str:
    if not _can_be_had(files, "yunet"):
        return "basic"
    # Whoever has put a descriptor on this computer wants it used, also without a network.
    at_hand = [key for key in _BEST_FIRST if files.local(key)]
    return at_hand[0] if at_hand else "sface" if _can_be_had(files, "sface") else "basic"


def _can_be_had(files: ModelFiles, key: str) -> bool:
    """Only a refusal says no. After a time-out, settling for less would weaken a whole study."""
    try:
        files.get(key)
    except RefusedError as refusal:
        files.announce(f"{refusal} Going on without it.")
        return False
    return True
