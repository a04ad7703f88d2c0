"""What reads a query and a text together, to judge how well the text answers it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

from recite.providers.model_files import MS_MARCO, load_model


class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text, whatever the others are: about -11 if unrelated, and above 0 if it answers."""

    def reads(self, text: str) -> bool:
        """Whether the model knows the text's script. If not, a score of it or for it means nothing."""


@cache
def load_reranker(models: Path | None) -> Reranker:
    # Imported late: functions that never search are deployed without onnxruntime.
    from recite.providers.cross_encoder import CrossEncoder

    return load_model(models, MS_MARCO, CrossEncoder)
