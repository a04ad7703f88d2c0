"""Page sizes, cursors, and the room that a reply has."""

import base64
import json
from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter

from recite.domain.errors import Invalid

# Lambda returns at most 6 MB, and counts the body as escaped inside its own JSON.
REPLY_BYTES = 5_500_000
NO_LIMIT = 2**31

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


def clamp(given: str | int | None, default: int, most: int) -> int:
    """A count as typed in a query string. Zero or a non-number means the default."""
    try:
        return int(min(max(float(given or 0) or default, 1), most))
    except ValueError:
        return default


def reply_bytes(item: BaseModel) -> int:
    return len(json.dumps(item.model_dump_json()))


def fill(items: Iterable[M], limit: int | None = None) -> tuple[list[M], bool]:
    """As many of `items` as `limit` and one reply allow, and whether any were left over."""
    taken: list[M] = []
    room = REPLY_BYTES
    for item in items:
        room -= reply_bytes(item)
        if len(taken) == limit or (taken and room < 0):
            return taken, True
        taken.append(item)
    return taken, False


def to_cursor(position: object) -> str:
    return base64.urlsafe_b64encode(json.dumps(position).encode()).decode().rstrip("=")


def from_cursor(cursor: str, shape: TypeAdapter[T]) -> T:
    try:
        return shape.validate_json(base64.urlsafe_b64decode(cursor + "=="), strict=True)
    except ValueError:
        raise Invalid("cursor is not a next_cursor of this list.") from None
