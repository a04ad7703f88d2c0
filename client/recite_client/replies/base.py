"""What all replies share. A newer server may add fields, and values to a set, so neither is an error."""

from datetime import date
from typing import Any, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, PrivateAttr, ValidationError, ValidationInfo, model_validator
from pydantic.alias_generators import to_camel
from pydantic.functional_validators import ModelWrapValidatorHandler

T = TypeVar("T")
When = date | str
"""A time in a request: a datetime (UTC if it has no zone), a date, or either in RFC 3339."""
Preset = Literal["accuracy", "efficient"]
Status = Literal["queued", "running", "succeeded", "failed", "quarantined"] | str
ContextStatus = Literal["ready", "partial", "insufficient_evidence", "conflicted", "withheld"] | str
State = Literal["current", "superseded", "disputed", "withdrawn"] | str


class Reply(BaseModel):
    # Each validator is built on first use, so a short program pays only for the replies that it gets.
    model_config = ConfigDict(extra="allow", defer_build=True, populate_by_name=True)

    _sent: dict[str, Any] = PrivateAttr(default={})

    @model_validator(mode="wrap")
    @classmethod
    def _keep_what_was_sent(cls, sent: Any, validate: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        try:
            reply = validate(sent)
        except ValidationError:
            names = {field.alias or name for name, field in cls.model_fields.items()}
            if (info.context or {}).get("strict", True) or not isinstance(sent, dict) or names.isdisjoint(sent):
                raise
            reply = cls.model_construct(**sent)
        if isinstance(sent, dict):
            reply._sent = sent
        return reply

    def to_dict(self) -> dict[str, Any]:
        """The JSON exactly as the server sent it."""
        return self._sent


class CamelReply(Reply):
    """In camelCase on the wire."""

    model_config = ConfigDict(alias_generator=to_camel)


class Page(Reply, Generic[T]):
    items: list[T]
    total: int
    page: int
    size: int
