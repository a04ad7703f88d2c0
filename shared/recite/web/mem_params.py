"""The path, query and header parameters that several /mem routes share."""

import re
from typing import Annotated

from fastapi import Depends, Header, Query, Request

from recite.api.fields import Name
from recite.api.mem.core import ETAG
from recite.api.mem.notes import NoteType
from recite.domain.clock import END_OF_TIME
from recite.domain.errors import Invalid, NotFound
from recite.domain.filters import NoteFilter

Limit = Annotated[str | None, Query(description="The page size. Zero or a non-number means the default.")]
Cursor = Annotated[str | None, Query(description="The `next_cursor` of the page before.")]
IdempotencyKey = Annotated[Name | None, Header(description="The same write again with this key stores nothing more.")]
_VERSION = "[0-9]{1,16}"
_Time = Annotated[int | None, Query(ge=0, le=END_OF_TIME, description="Of `created_at`, in milliseconds, inclusive.")]


async def _note_id(id: str) -> int:
    if not re.fullmatch(r"[0-9]{1,16}", id):
        raise NotFound("Note not found")
    return int(id)


def _tag(header: str, pattern: str, expected: str) -> str:
    """Quotes are optional, and a proxy that compresses a reply marks its ETag as weak."""
    tag = re.fullmatch(rf'(?:W/)?"?({pattern})"?', header.strip())
    if tag is None:
        raise Invalid(f"If-Match must be {expected}.")
    return tag[1]


async def _if_match(
    if_match: Annotated[str | None, Header(description="A version; 0 means absent.")] = None,
) -> int | None:
    return None if if_match is None else int(_tag(if_match, _VERSION, "a version number"))


async def _if_core_matches(
    if_match: Annotated[str | None, Header(description="An etag, or a version; 0 means absent.")] = None,
) -> int | str | None:
    if if_match is None:
        return None
    tag = _tag(if_match, f"{_VERSION}|{ETAG}", "an etag or a version number")
    return int(tag) if tag.isdigit() else tag


async def _if_pool_matches(if_match: Annotated[str | None, Header(description="The pool's id.")] = None) -> str | None:
    return None if if_match is None else _tag(if_match, "pool_[0-9a-f]{8}", "a pool's id")


async def _filter(
    request: Request, type: NoteType | None = None, author: str | None = None, since: _Time = None, until: _Time = None
) -> NoteFilter:
    parameters = request.query_params.items()
    meta = {name.removeprefix("meta."): value for name, value in parameters if name.startswith("meta.")}
    return NoteFilter(type, author, since, until, meta)


NoteInPath = Annotated[int, Depends(_note_id)]
IfMatch = Annotated[int | None, Depends(_if_match)]
IfCoreMatches = Annotated[int | str | None, Depends(_if_core_matches)]
IfPoolMatches = Annotated[str | None, Depends(_if_pool_matches)]
Filter = Annotated[NoteFilter, Depends(_filter)]
