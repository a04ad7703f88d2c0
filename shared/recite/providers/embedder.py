"""What turns text into vectors, and the choice of model."""

from functools import cache
from pathlib import Path
from typing import Protocol

from recite.domain.errors import Misconfigured
from recite.providers.model_files import MINILM, load_model


class Embedder(Protocol):
    """A vector is a unit vector times 127, as int8. Text that the model cannot read gets the zero vector."""

    name: str

    def embed(self, text: str) -> bytes:
        """One or more vectors, concatenated: a long text gets one for each of several passages."""

    def embed_query(self, text: str) -> bytes:
        """Exactly one vector."""


@cache
def load_embedder(name: str, models: Path | None) -> Embedder | None:
    if name == "none":
        return None
    if name == "bedrock":
        from recite.providers.titan import Titan

        return Titan()
    if name != "minilm":
        raise Misconfigured(f"RECITE_EMBEDDER must be minilm, bedrock, or none for keyword-only recall, not {name!r}.")
    # Imported late: functions that never embed are deployed without onnxruntime.
    from recite.providers.minilm import MiniLM

    return load_model(models, MINILM, MiniLM)
