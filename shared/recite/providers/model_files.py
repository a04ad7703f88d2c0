"""Where the local models lie, and how one is opened."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from recite.domain.errors import Misconfigured

T = TypeVar("T")

MS_MARCO = "ms-marco-MiniLM-L6-v2"
MINILM = "all-MiniLM-L6-v2"
MODEL_FILE = "model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
MODEL_FIX = (
    "Set RECITE_MODELS to a folder that `recite models FOLDER` has filled, "
    "or set RECITE_EMBEDDER=none for keyword-only recall."
)
NO_FOLDER = f"No folder of models is set. {MODEL_FIX}"


def model_file(models: Path, model: str, file: str) -> Path:
    """Where a model's file lies: in the model's folder, or under `onnx/` as on Hugging Face."""
    for path in (models / model / file, models / model / "onnx" / file):
        if path.is_file():
            return path
    raise Misconfigured(f"{models / model / file} is missing. {MODEL_FIX}")


def load_model(models: Path | None, name: str, open_model: Callable[[Path, Path], T]) -> T:
    """`open_model` is given the model's file and its tokenizer's."""
    if models is None:
        raise Misconfigured(NO_FOLDER)
    model, tokenizer = (model_file(models, name, file) for file in (MODEL_FILE, TOKENIZER_FILE))
    try:
        return open_model(model, tokenizer)
    except Exception as error:  # onnxruntime and tokenizers share no narrower class
        raise Misconfigured(f"The model in {models / name} cannot be loaded ({error}). {MODEL_FIX}") from error
