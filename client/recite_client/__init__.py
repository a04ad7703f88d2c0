"""The client of Recite, long-term memory for AI agents. Start with `Recite.record` and `Recite.context`."""

from recite_client.client import AsyncRecite, Recite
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
from recite_client.replies.context import MemoryContext
from recite_client.replies.messages import Receipt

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
