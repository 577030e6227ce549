"""Model files: which there are, where they are found, and fetching them from the hub."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dayprint.errors import DayprintError, InputError
from dayprint.vision.cache import checksum

Announce = Callable[[str], None]


class RefusedError(DayprintError):
    """The hub answered, and will not serve this file."""


@dataclass(frozen=True)
class ModelFile:
    title: str
    name: str
    repository: str | None
    """On the Hugging Face hub; None for a file that only a models folder can supply."""
    megabytes: float
    sha256: str | None


_SIGLIP = "google/siglip2-base-patch16-224"
_INTEL = "face-reidentification-retail-0095"
MODEL_FILES = {
    "siglip": ModelFile(
        "SigLIP 2 (scenes, activities, objects, search)",
        "model.safetensors",
        _SIGLIP,
        1501,
        "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
    ),
    "tokenizer": ModelFile(
        "SigLIP 2 tokenizer (search, your own codes)",
        "tokenizer.model",
        _SIGLIP,
        4.2,
        "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
    ),
    "yunet": ModelFile(
        "YuNet (face detector)",
        "face_detection_yunet_2023mar.onnx",
        "opencv/face_detection_yunet",
        0.2,
        "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    ),
    "sface": ModelFile(
        "SFace (face descriptor)",
        "face_recognition_sface_2021dec.onnx",
        "opencv/face_recognition_sface",
        39,
        "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
    ),
    # Intel's releases differ from each other, so a study records the checksum of the one it met.
    "intel": ModelFile("Intel 0095 (face descriptor)", f"{_INTEL}.bin", None, 2.2, None),
}


class ModelFiles:
    """Looks in the user's models folder, then in the hub's cache, and only then on the hub."""

    def __init__(self, folder: Path | None = None, announce: Announce = lambda _: None) -> None:
        named = folder or os.environ.get("DAYPRINT_MODELS")
        self.folder = Path(named).expanduser() if named else None
        self.announce = announce

    def local(self, key: str) -> Path | None:
        """The file, if it is on this computer already. Never uses the network."""
        file = MODEL_FILES[key]
        if self.folder:
            if not self.folder.is_dir():
                raise InputError(f"The models folder {self.folder} does not exist.")
            for path in sorted(self.folder.rglob(file.name)):
                # Many models have files with SigLIP's names. Those are passed over, not faulted.
                if file.repository != _SIGLIP or checksum(path) == file.sha256:
                    return path
        if file.repository is None:
            return None
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(file.repository, file.name)
        return Path(cached) if isinstance(cached, str) else None

    def get(self, key: str) -> Path:
        """The checked file, fetched if need be."""
        file = MODEL_FILES[key]
        path = self.local(key) or self._download(file)
        if file.sha256 and checksum(path) != file.sha256:
            raise InputError(f"{path} is damaged or is not {file.title}. Delete it and run again.")
        return path

    def _download(self, file: ModelFile) -> Path:
        by_hand = f"put {file.name} in a folder and name it with --models"
        if file.repository is None:
            raise RefusedError(f"{file.title} is not on the hub: {by_hand}.")
        from huggingface_hub import constants, hf_hub_download

        constants.HF_HUB_DISABLE_TELEMETRY = True
        self.announce(f"Fetching {file.title}, {file.megabytes:g} MB, from {file.repository}")
        try:
            return Path(hf_hub_download(file.repository, file.name, token=False))
        except Exception as error:  # The hub, HTTP and Xet layers share no narrower base.
            cause = error.__cause__ or error
            status = getattr(getattr(cause, "response", None), "status_code", None)
            if status in (401, 403, 404, 410):
                raise RefusedError(
                    f"The hub refused {file.title} ({status}): {by_hand}."
                ) from error
            reason = (str(cause).strip() or type(cause).__name__).splitlines()[0].rstrip(".")
            raise DayprintError(
                f"Could not download {file.title}: {reason}. "
                f"Check the connection and run again, or {by_hand}."
            ) from error
