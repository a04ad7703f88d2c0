"""Describes a request, and the work of a method, without doing any of it.

A method is a generator, a `Plan`, that yields each `Call` or `Pause` that it needs and is sent the outcome. That is
how one definition serves `Recite` and `AsyncRecite`.
"""

import re
import unicodedata
import uuid
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeAlias, TypeVar
from urllib.parse import quote

from recite_client.errors import InvalidArgument

WORKSPACE = "/v1/workspaces/default"
T = TypeVar("T")


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    reply: Any
    """The type of the reply."""
    body: Any = None
    """Sent as JSON. Bytes are JSON already."""
    params: Mapping[str, Any] = field(default_factory=dict)
    headers: Mapping[str, Any] = field(default_factory=dict)
    repeatable: bool = False
    """Whether sending it twice has the effect, and the reply, of sending it once."""
    held: float = 0
    """For how many seconds the server may hold the reply on purpose."""


@dataclass(frozen=True)
class FormPost:
    """A presigned upload. The store is not Recite, so it is not shown the key."""

    url: str
    fields: Mapping[str, str]
    data: bytes


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Found(Generic[T]):
    """An item of a list, for the caller's loop."""

    item: T


Plan: TypeAlias = Generator[Call | FormPost | Pause, Any, T]
Listing: TypeAlias = Generator[Call | Found[T], Any, None]


def send(method: str, path: str, reply: type[T], **options: Any) -> Generator[Call, Any, T]:
    result: T = yield Call(method, path, reply, **{"repeatable": method == "GET", **options})
    return result


def fetch(path: str, reply: type[T], **body: Any) -> Generator[Call, Any, T]:
    """A POST that is safe to repeat, as those are that only read."""
    return send("POST", path, reply, body=given(**body), repeatable=True)


def given(**fields: Any) -> dict[str, Any]:
    """Those with a value, which leaves the rest to the server's defaults."""
    return {name: value for name, value in fields.items() if value is not None}


def key_or_new(idempotency_key: str | None) -> str:
    return str(uuid.uuid4()) if idempotency_key is None else idempotency_key


def locate(name: str, *, path: str, query_path: str, parameter: str) -> tuple[str, dict[str, str]]:
    """The path and query for a core key or a member, which can be any text.

    A gateway can turn an escaped name in a path into another name, so only a plain word goes there, where every
    release of the server finds it.
    """
    if not isinstance(name, str) or not name:
        raise InvalidArgument(f"The {parameter} must be a string that is not empty.")
    if re.fullmatch(r"[A-Za-z0-9_-]+", name):
        return path.format(name), {}
    return query_path, {parameter: name}


def segment(label: str | int) -> str:
    """`label` as one step of a path. The gateway decodes a path before it routes, so no escape can carry a slash."""
    if not isinstance(label, str | int | uuid.UUID):
        raise InvalidArgument(f"A name or an id must be a string, not {type(label).__name__}.")
    text = str(label)
    unfit = any(each in "/?#%" or unicodedata.category(each) in ("Cc", "Cs") for each in text)
    if unfit or text in ("", ".", ".."):
        rule = "it must not be empty, . or .., nor hold / ? # % or a control character"
        raise InvalidArgument(f'"{repr(text)[1:-1]}" cannot be a name or an id: {rule}.')
    return quote(text, safe="")
