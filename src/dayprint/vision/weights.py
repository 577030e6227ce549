"""Model files: which there are, where they are found, and fetching them from the hub."""

import errno
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from dayprint.errors import DayprintError, InputError
from dayprint.vision.cache import checksum

Announce = Callable[[str], None]
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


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
    revision: str | None = None
    """The repository's commit that has the file with that checksum."""


_SIGLIP = "google/siglip2-base-patch16-224"
_SIGLIP_REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
_INTEL = "face-reidentification-retail-0095"
MODEL_FILES = {
    "siglip": ModelFile(
        "SigLIP 2 (scenes, activities, objects, search)",
        "model.safetensors",
        _SIGLIP,
        1501,
        "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
        _SIGLIP_REVISION,
    ),
    "tokenizer": ModelFile(
        "SigLIP 2 tokenizer (search, your own codes)",
        "tokenizer.model",
        _SIGLIP,
        4.2,
        "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
        _SIGLIP_REVISION,
    ),
    "yunet": ModelFile(
        "YuNet (face detector)",
        "face_detection_yunet_2023mar.onnx",
        "opencv/face_detection_yunet",
        0.2,
        "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
        "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
    ),
    "sface": ModelFile(
        "SFace (face descriptor)",
        "face_recognition_sface_2021dec_int8bq.onnx",
        "opencv/face_recognition_sface",
        11,
        "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
        "3d7082438a6e4551e840c9b2bb60b71e8da4b524",
    ),
    # Intel's releases differ from each other, so a study records the checksum of the one it met.
    "intel": ModelFile("Intel 0095 (face descriptor)", f"{_INTEL}.bin", None, 2.2, None),
}
FULL_PRECISION_SFACE = replace(
    MODEL_FILES["sface"],
    name="face_recognition_sface_2021dec.onnx",
    megabytes=39,
    sha256="0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
)
"""No new study takes this file. One that began with it keeps it."""


def model_file(key: str, recorded: str | None = None) -> ModelFile:
    """The file for a new study, or for one that has `recorded` this checksum under `key`."""
    return FULL_PRECISION_SFACE if recorded == FULL_PRECISION_SFACE.sha256 else MODEL_FILES[key]


class ModelFiles:
    """Looks in the user's models folder, then in the hub's cache, and only then on the hub."""

    def __init__(self, folder: Path | None = None, announce: Announce = lambda _: None) -> None:
        named = folder or os.environ.get("DAYPRINT_MODELS")
        self.folder = Path(named).expanduser() if named else None
        self.announce = announce

    def local(self, key: str, recorded: str | None = None) -> Path | None:
        """The file, if it is on this computer already. Never uses the network."""
        file = model_file(key, recorded)
        if self.folder:
            if not self.folder.is_dir():
                raise InputError(f"The models folder {self.folder} does not exist.")
            for path in sorted(self.folder.rglob(file.name)):
                # Many models have files with SigLIP's names. Those are passed over, not faulted.
                if file.repository != _SIGLIP or checksum(path) == file.sha256:
                    return path
        if file.repository is None:
            return None
        from huggingface_hub import constants

        # The checksum decides, so a download of any revision will do.
        folder = Path(constants.HF_HUB_CACHE, f"models--{file.repository.replace('/', '--')}")
        cached = sorted(folder.glob(f"snapshots/*/{file.name}"))
        return next((path for path in cached if _is_sound(path, file)), None)

    def get(self, key: str, recorded: str | None = None) -> Path:
        """The checked file, fetched if need be."""
        file = model_file(key, recorded)
        path = self.local(key, recorded) or self._fetch(file)
        if file.sha256 and checksum(path) != file.sha256:
            raise InputError(f"{path} is damaged or is not {file.title}. Delete it and run again.")
        return path

    def _fetch(self, file: ModelFile) -> Path:
        if file.repository is None:
            raise RefusedError(f"{file.title} is not on the hub: {_by_hand(file)}.")
        self.announce(f"Fetching {file.title}, {file.megabytes:g} MB, from {file.repository}")
        revision = file.revision
        try:
            path = _download(file, revision)
        except RefusedError:  # A mirror may hold the newest revision only.
            path = _download(file, revision := "main")
        if not _is_sound(path, file):
            self.announce(f"The cached copy of {file.title} is damaged. Fetching it anew.")
            path = _download(file, revision, anew=True)
        if not _is_sound(path, file):
            raise DayprintError(
                f"What the hub sends as {file.title} is damaged or is another file. "
                f"Run again, or {_by_hand(file)}."
            )
        return path


def _is_sound(path: Path, file: ModelFile) -> bool:
    return path.is_file() and checksum(path) == file.sha256


def _by_hand(file: ModelFile) -> str:
    return f"put {file.name} in a folder and name it with --models"


def _download(file: ModelFile, revision: str | None, *, anew: bool = False) -> Path:
    from huggingface_hub import constants, hf_hub_download

    # Xet, which carries the large files, has telemetry of its own and heeds only the environment.
    os.environ["HF_XET_TELEMETRY_ENABLED"] = "0"
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        return Path(
            hf_hub_download(
                str(file.repository), file.name, revision=revision, token=False, force_download=anew
            )
        )
    except Exception as error:  # The hub, HTTP and Xet layers share no narrower base.
        cause = error.__cause__ or error
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if status in (401, 403, 404, 410):
            raise RefusedError(
                f"The hub refused {file.title} ({status}): {_by_hand(file)}."
            ) from error
        if fault := _disk_fault(cause):
            raise DayprintError(
                f"Cannot store {file.title} ({file.megabytes:g} MB) in {constants.HF_HUB_CACHE}: "
                f"{fault}. Put that right, or set HF_HUB_CACHE to another folder, and run again."
            ) from error
        reason = (str(cause).strip() or type(cause).__name__).splitlines()[0].rstrip(".")
        raise DayprintError(
            f"Could not download {file.title}: {reason}. "
            f"Check the connection and run again, or {_by_hand(file)}."
        ) from error


def _disk_fault(error: BaseException) -> str | None:
    if isinstance(error, OSError) and error.filename:
        return error.strerror
    # Xet passes on the system's words, and not its number.
    return next((words for words in map(os.strerror, _DISK_FAULTS) if words in str(error)), None)
