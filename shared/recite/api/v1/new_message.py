"""One message of a write, in any provider's shape, and what is to be stored of it."""

import json
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    ValidationError,
    model_validator,
)
from pydantic_core import InitErrorDetails

from recite.api.fields import MAX_TEXT_BYTES, Name
from recite.api.v1 import shapes
from recite.api.v1.basics import When, from_ms

Role = Literal["user", "assistant", "system", "tool"]
STORED_ROLES: dict[str | None, Role] = {
    "user": "user",
    "assistant": "assistant",
    "system": "system",
    "developer": "system",
}
MAX_ID_CHARACTERS = 2048
NO_ID = ("", "__fake_id__")
"""The OpenAI Agents SDK gives the second to every item whose provider gave none."""
MILLISECONDS_FROM = 10**11
"""As seconds it would be the year 5138, and as milliseconds it is 1973."""
LAST_MILLISECOND = 221_845_392_000_000


def _from_unix(given: Any) -> Any:
    if isinstance(given, bool) or not isinstance(given, int | float):
        return given
    if not 0 <= given < LAST_MILLISECOND:
        raise ValueError("must be Unix seconds or milliseconds, between the years 1970 and 9000")
    # Gateways that do not know the time send 0.
    return from_ms(round(given if given >= MILLISECONDS_FROM else given * 1000)) if given else None


def _as_id(given: Any) -> Any:
    return str(given) if type(given) is int else None if given in NO_ID else given


class Utterance(NamedTuple):
    role: Role
    name: str | None
    content: str


class NewMessage(BaseModel):
    """A message, item or whole response of OpenAI, Anthropic or Bedrock Converse."""

    model_config = ConfigDict(json_schema_extra={"additionalProperties": True})

    role: Literal["user", "assistant", "system", "tool", "developer", "function"] | None = None
    content: str | list[str | dict[str, Any]] | None = None
    name: Name | None = None
    id: Annotated[Annotated[str, Field(max_length=MAX_ID_CHARACTERS)] | None, BeforeValidator(_as_id)] = None
    created_at: Annotated[When | None, BeforeValidator(_from_unix)] = None

    _utterances: list[Utterance] = PrivateAttr(default_factory=list)
    _left_out: set[str] = PrivateAttr(default_factory=set)
    _is_from_sdk: bool = False
    _is_response: bool = False

    @model_validator(mode="wrap")
    @classmethod
    def _from_any_shape(cls, given: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if isinstance(given, cls):
            return given
        if not isinstance(given, dict):
            raise ValueError("must be a JSON object")
        inner = shapes.unwrapped(given)
        message = shapes.as_item(given) if inner is None else inner
        _check_fields(message)
        # Content is checked as it is read, which names a fault once and not once for each type that it could have.
        self = handler(message | {"content": None})
        self.content, words = message.get("content"), shapes.words_in(message)
        # Results come first, as they do in a turn that has both.
        if words.results:
            is_own = self.role not in STORED_ROLES
            self._utterances.append(Utterance("tool", self.name if is_own else None, _joined(words.results)))
        if words.said:
            self._utterances.append(Utterance(STORED_ROLES[self.role], self.name, _joined(words.said)))
        self._left_out, self._is_from_sdk, self._is_response = words.left_out, bool(message.get("type")), bool(inner)
        return self

    @property
    def utterances(self) -> list[Utterance]:
        """What is stored: nothing, one message, or a tool's results and then the speaker's words."""
        return self._utterances

    @property
    def left_out(self) -> set[str]:
        return self._left_out

    @property
    def is_response(self) -> bool:
        return self._is_response

    @property
    def identity(self) -> str | None:
        """Equal for a message that is sent again.

        An SDK's ids are not the caller's choice, and the pieces of one reply share one. So their words count too.
        """
        if self.id is None:
            return None
        return json.dumps(
            [self.id, *([(role, text) for role, _, text in self.utterances] if self._is_from_sdk else [])]
        )

    def fingerprint(self) -> Any:
        """For a message of a role, text and a name, this is what every release has hashed."""
        stored = [each._asdict() for each in self.utterances]
        moment = self.created_at.isoformat() if self.created_at else None
        return stored[0] if len(stored) == 1 and not (self.id or moment) else [stored, self.id, moment]


def _check_fields(message: dict[str, Any]) -> None:
    errors = [
        InitErrorDetails(type="extra_forbidden", loc=(name,), input=None) for name in shapes.unknown_fields(message)
    ]
    if shapes.lacks_role(message):
        errors.append(InitErrorDetails(type="missing", loc=("role",), input=None))
    elif "content" not in message and message.get("role") not in (None, "assistant"):
        errors.append(InitErrorDetails(type="missing", loc=("content",), input=None))
    elif message.get("role") and not isinstance(message.get("content"), str | list | None):
        errors.append(_about_content("must be text, or a list of content parts"))
    if errors:
        raise ValidationError.from_exception_data("NewMessage", errors)


def _joined(texts: list[str]) -> str:
    text = "\n\n".join(texts)
    if len(text.encode()) > MAX_TEXT_BYTES:
        problem = _about_content(f"is over the limit of {MAX_TEXT_BYTES // 1024} KB")
        raise ValidationError.from_exception_data("NewMessage", [problem])
    return text


def _about_content(problem: str) -> InitErrorDetails:
    return InitErrorDetails(type="value_error", loc=("content",), input=None, ctx={"error": ValueError(problem)})
