"""The path, query and header parameters that several /mem routes share."""

import re
from typing import Annotated

from fastapi import Depends, Header, Query, Request

from recite.api.mem.notes import NoteType
from recite.domain.clock import END_OF_TIME
from recite.domain.errors import Invalid, NotFound
from recite.domain.filters import NoteFilter

Limit = Annotated[str | None, Query(description="The page size. Zero or a non-number means the default.")]
Cursor = Annotated[str | None, Query(description="The `next_cursor` of the page before.")]
_Time = Annotated[int | None, Query(ge=0, le=END_OF_TIME, description="Of `created_at`, in milliseconds, inclusive.")]


async def _note_id(id: str) -> int:
    if not re.fullmatch(r"[0-9]{1,16}", id):
        raise NotFound("Note not found")
    return int(id)


async def _if_match(
    if_match: Annotated[str | None, Header(description="A version; 0 means absent.")] = None,
) -> int | None:
    if if_match is None:
        return None
    version = re.fullmatch(r'(?:W/)?"?([0-9]{1,16})"?', if_match.strip())
    if version is None:
        raise Invalid("If-Match must be a version number.")
    return int(version[1])


async def _filter(
    request: Request, type: NoteType | None = None, author: str | None = None, since: _Time = None, until: _Time = None
) -> NoteFilter:
    parameters = request.query_params.items()
    meta = {name.removeprefix("meta."): value for name, value in parameters if name.startswith("meta.")}
    return NoteFilter(type, author, since, until, meta)


NoteInPath = Annotated[int, Depends(_note_id)]
IfMatch = Annotated[int | None, Depends(_if_match)]
Filter = Annotated[NoteFilter, Depends(_filter)]
