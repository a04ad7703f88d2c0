"""Core keys and pool members as parameters. They can be any text, which a path cannot carry and a query can.

API Gateway decodes a path before the function sees it, and is reported to cut it at a decoded `?`. Clients resolve
`.` and `..`, and a final slash is dropped. Each of these would turn one name into another.
"""

from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import Depends, Query, Request
from pydantic import AfterValidator

from recite.api.fields import Name
from recite.api.mem.core import CoreKey
from recite.domain.errors import Invalid

_ESCAPED = "Percent-encoded, and given once."
_OPTIONS = ("purge", "limit", "cursor")


def _not_a_history_path(key: str) -> str:
    if key.endswith("/history"):
        raise ValueError("must not end in /history in a path. Send it as /mem/core-entry?key=")
    return key


def _only(request: Request, parameter: str) -> str:
    """The parameter's value. A name that was badly escaped is refused, since what is left of it is another name."""
    try:
        pairs = parse_qsl(request.scope["query_string"].decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise Invalid(f"{parameter} must be percent-encoded UTF-8.") from None
    values: list[str] = [value for name, value in pairs if name not in _OPTIONS]
    if len(values) > 1:
        raise Invalid(f"Give one {parameter} and no unknown parameter. Write an & in the {parameter} as %26.")
    return values[0]


async def _key(request: Request, key: Annotated[CoreKey, Query(description=_ESCAPED)]) -> str:
    return _only(request, "key")


async def _member(request: Request, agent: Annotated[Name, Query(description=_ESCAPED)]) -> str:
    return _only(request, "agent")


KeyInPath = Annotated[CoreKey, AfterValidator(_not_a_history_path)]
KeyInQuery = Annotated[str, Depends(_key)]
MemberInQuery = Annotated[str, Depends(_member)]
