"""The kinds of value that requests are made of, each with its limit."""

import json
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

MAX_TEXT_BYTES = 100 * 1024
MAX_METADATA_BYTES = 8 * 1024
MAX_METADATA_LEVELS = 8
MAX_QUERY_CHARACTERS = 2000
MAX_NAME_BYTES = 256
MAX_BODY_BYTES = 4 * 1024 * 1024
MASKING_GROWTH = 4
"""A mask is longer than a short credential, so what is stored can be this many times what was accepted."""

CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")

Preset = Literal["accuracy", "efficient"]


def _within_text_limit(text: str, limit: int = MAX_TEXT_BYTES) -> str:
    if len(text.encode()) > limit:
        raise ValueError(f"is over the limit of {limit // 1024} KB")
    return text


def not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text


def check_name(name: str) -> str:
    if len(not_blank(name).encode()) > MAX_NAME_BYTES:
        raise ValueError(f"is over the limit of {MAX_NAME_BYTES} bytes")
    if CONTROL_CHARACTER.search(name):
        raise ValueError("must not hold control characters")
    return name


def _starts_a_name(prefix: str) -> str:
    return check_name(prefix) if prefix.strip(" ") else prefix[:MAX_NAME_BYTES]


def _fits_a_path(label: str) -> str:
    if set(label) & set("/?#%") or label in (".", ".."):
        raise ValueError("must not hold / ? # or %, nor be . or .., because it is used in paths")
    return label


def _levels(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_levels, value), default=0) if isinstance(value, list) else 0


def _within_metadata_limits(metadata: dict[str, Any], limit: int = MAX_METADATA_BYTES) -> dict[str, Any]:
    if len(json.dumps(metadata, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()) > limit:
        raise ValueError(f"is over the limit of {limit // 1024} KB")
    if _levels(metadata) > MAX_METADATA_LEVELS:
        raise ValueError(f"is nested over the limit of {MAX_METADATA_LEVELS} levels")
    return metadata


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


def only_when_set() -> Any:
    """A reply's field that is left out while it has nothing to say."""
    return Field(default=None, exclude_if=lambda value: not value)


NotBoolean = BeforeValidator(_not_boolean)
Text = Annotated[str, AfterValidator(_within_text_limit)]
Content = Annotated[Text, AfterValidator(not_blank)]
Name = Annotated[str, AfterValidator(check_name)]
Label = Annotated[Name, AfterValidator(_fits_a_path)]
Prefix = Annotated[str, AfterValidator(_starts_a_name)]
Metadata = Annotated[dict[str, Any], AfterValidator(_within_metadata_limits)]
StoredText = Annotated[str, AfterValidator(lambda text: _within_text_limit(text, MASKING_GROWTH * MAX_TEXT_BYTES))]
StoredContent = Annotated[StoredText, AfterValidator(not_blank)]
StoredMetadata = Annotated[
    dict[str, Any], AfterValidator(lambda given: _within_metadata_limits(given, MASKING_GROWTH * MAX_METADATA_BYTES))
]
QueryText = Annotated[str, Field(max_length=MAX_QUERY_CHARACTERS), AfterValidator(not_blank)]
