"""Getting the model files: from a folder the user names, or from Hugging Face, once."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from recite.domain.errors import Misconfigured
from recite.providers.model_files import MINILM, MODEL_FILE, MODEL_FIX, MS_MARCO, TOKENIZER_FILE, model_file
from recite.providers.reader.loading import load_reader
from recite.providers.reader.port import calibration
from recite.services.settings import Settings

READER_FIX = (
    "Start again with Hugging Face in reach, set RECITE_MODELS to a folder that `recite models FOLDER` has filled, "
    "or set RECITE_READER=none to do without it."
)


@dataclass(frozen=True)
class HubFile:
    model: str
    repository: str
    revision: str
    path: str
    sha256: str
    convert: Callable[[Path, Path], None] | None = None

    @property
    def name(self) -> str:
        """What the file is called once it is ready for use."""
        return MODEL_FILE if self.path == _WEIGHTS else PurePosixPath(self.path).name


# The converters are imported late: they are slow to import, and only a first start needs them.
def _convert_reranker(weights: Path, target: Path) -> None:
    from recite_local.conversion import convert

    convert(weights, target)


def _convert_reader(weights: Path, target: Path) -> None:
    from recite_local.reader.graph import convert

    convert(weights, target)


def _prune_tokenizer(published: Path, target: Path) -> None:
    from recite_local.reader.base import prune_tokenizer

    prune_tokenizer(published, target)


_WEIGHTS = "model.safetensors"
_MINILM = (MINILM, "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
_MS_MARCO = (MS_MARCO, f"cross-encoder/{MS_MARCO}", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
READER_BASE = ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")
FILES = (
    HubFile(*_MINILM, f"onnx/{MODEL_FILE}", "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"),
    HubFile(*_MINILM, TOKENIZER_FILE, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
    HubFile(
        *_MS_MARCO, _WEIGHTS, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae", _convert_reranker
    ),
    HubFile(*_MS_MARCO, TOKENIZER_FILE, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
)


def reader_files() -> tuple[HubFile, ...]:
    """Not a constant, because training imports this module before it has written the calibration."""
    reader = (calibration().model, *READER_BASE)
    return (
        HubFile(*reader, _WEIGHTS, "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9", _convert_reader),
        HubFile(
            *reader,
            TOKENIZER_FILE,
            "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
            _prune_tokenizer,
        ),
    )


def files_by_role() -> dict[str, tuple[HubFile, ...]]:
    return {
        "embedder": tuple(file for file in FILES if file.model == MINILM),
        "reranker": tuple(file for file in FILES if file.model == MS_MARCO),
        "reader": reader_files(),
    }


def with_models(settings: Settings) -> Settings:
    """The settings, pointed at the models that they ask for. The reader alone may be missing, and is loaded here."""
    given = settings.models
    if settings.embedder != "none":
        settings = replace(settings, models=ensure_models(given))
    if not settings.wants_reader:
        return settings
    try:
        folder = ensure_reader(given)
        load_reader(folder)
    except (Misconfigured, OSError) as error:
        # The error's own advice is for the embedder, so only its cause is shown.
        print(f"Recite is running without its reader: {error.__cause__ or error}\n{READER_FIX}", file=sys.stderr)
        return replace(settings, reader_models=None)
    return replace(settings, reader_models=folder)


def ensure_models(folder: Path | None) -> Path:
    """A folder with the embedder and the reranker: the given one, which is only checked, or else the user's cache."""
    if folder is not None:
        for file in FILES:
            model_file(folder, file.model, file.name)
        return folder
    for file in FILES:
        _cached(file)
    return _cache()


def ensure_reader(folder: Path | None) -> Path:
    """The given folder if it has this reader, or else the user's cache. An older release's folder lacks it."""
    if folder is not None:
        with suppress(Misconfigured):
            for file in reader_files():
                model_file(folder, file.model, file.name)
            return folder
    for file in reader_files():
        _cached(file)
    return _cache()


def copy_models(target: Path, roles: Iterable[str]) -> None:
    """Fills `target` from RECITE_MODELS, and from the cache with whatever that folder lacks."""
    given = os.environ.get("RECITE_MODELS")
    for file in (file for role in roles for file in files_by_role()[role]):
        original, copy = _given_or_cached(given, file), target / file.model / file.name
        if original.resolve() != copy.resolve():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)


def _given_or_cached(given: str | None, file: HubFile) -> Path:
    if given:
        with suppress(Misconfigured):
            return model_file(Path(given).expanduser(), file.model, file.name)
    return _cached(file)


def _cache() -> Path:
    return user_cache_path("recite") / "models"


def _cached(file: HubFile) -> Path:
    path = _cache() / file.model / file.name
    if not _is_intact(path, file):
        _download(file, path)
    return path


def _is_intact(path: Path, file: HubFile) -> bool:
    if file.convert is None:
        return path.is_file() and _sha256(path) == file.sha256
    receipt = _receipt(path)
    return path.is_file() and receipt.is_file() and receipt.read_bytes() == f"{file.sha256} {_sha256(path)}".encode()


def _receipt(path: Path) -> Path:
    """A conversion's bytes vary with the libraries' versions, so its checksum is kept beside it, after its source's."""
    return path.with_suffix(".sha256")


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _download(file: HubFile, target: Path) -> None:
    """The file appears by one rename, so a process that races this one never sees half of it."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Imported late: it is slow to import, and only a first start needs it.
    from huggingface_hub import hf_hub_download

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as scratch:
            fetched = Path(hf_hub_download(file.repository, file.path, revision=file.revision, local_dir=scratch))
            if _sha256(fetched) != file.sha256:
                raise ValueError("its SHA-256 is not the expected one")
            ready = fetched
            if file.convert:
                ready = fetched.with_name(f"converted-{file.name}")
                file.convert(fetched, ready)
                _receipt(target).write_text(f"{file.sha256} {_sha256(ready)}")
            ready.replace(target)
    except Exception as error:  # the hub client lets the errors of its HTTP library through
        raise Misconfigured(
            f"Could not download {file.path} of {file.repository} from Hugging Face: {error}\n{MODEL_FIX}"
        ) from error
