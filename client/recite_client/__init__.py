"""The client of Recite, long-term memory for AI agents. Start with `Recite.record` and `Recite.context`."""

from importlib import import_module
from typing import TYPE_CHECKING

from recite_client.errors import (
    Conflict,
    Forbidden,
    Invalid,
    InvalidArgument,
    Misconfigured,
    NotFound,
    NotRecite,
    RateLimited,
    ReciteError,
    Refused,
    ServerError,
    Stale,
    TooLarge,
    Unauthorized,
    Unreachable,
)

# Loaded on first use, so that `connection`, `errors` and `prompt` can be imported without httpx and pydantic.
_HOMES = {
    "AsyncRecite": "client",
    "Recite": "client",
    "MemoryContext": "replies.context",
    "Receipt": "replies.messages",
}

if TYPE_CHECKING:
    from recite_client.client import AsyncRecite, Recite
    from recite_client.replies.context import MemoryContext
    from recite_client.replies.messages import Receipt
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


__all__ = [
    "AsyncRecite",
    "Conflict",
    "Forbidden",
    "Invalid",
    "InvalidArgument",
    "MemoryContext",
    "Misconfigured",
    "NotFound",
    "NotRecite",
    "RateLimited",
    "Receipt",
    "Recite",
    "ReciteError",
    "Refused",
    "ServerError",
    "Stale",
    "TooLarge",
    "Unauthorized",
    "Unreachable",
]
