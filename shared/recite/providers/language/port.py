"""What derivation needs of a language model, and the ways in which one fails."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from recite.domain.errors import Unavailable

CONNECT_SECONDS = 5


@dataclass(frozen=True)
class ModelSettings:
    provider: str
    model: str
    max_tokens: int
    seconds: int
    """How long to wait for a reply, and for how long a job goes on starting requests."""
    url: str | None = None
    key: str | None = field(default=None, repr=False)
    key_secret: str | None = None


class LanguageModel(Protocol):
    def complete(self, instructions: str, data: str, schema: dict[str, Any]) -> str:
        """The model's whole reply, which ought to be JSON of that schema. Raises `ModelBusy` or `ModelFailed`."""


class ModelBusy(Unavailable):
    def __init__(self, message: str, retry_after: int = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class ModelFailed(Exception):
    """A provider's own error text can quote the request or the key, so none of it goes into the message."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class BadReply(ModelFailed):
    """Asking again may give a good one."""


def cut_off() -> ModelFailed:
    advice = "Raise RECITE_LLM_MAX_TOKENS, or the model's context length."
    return ModelFailed("model_cut_off", f"The language model's reply was cut off. {advice}")


def refused() -> ModelFailed:
    return ModelFailed("model_refused", "The language model, or its content filter, refused these messages.")


def malformed() -> ModelFailed:
    return BadReply("model_malformed", "The language model's reply was not the JSON that was asked for.")


def is_passing(status: int) -> bool:
    return status in (408, 429) or status >= 500
