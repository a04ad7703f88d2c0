"""The records of a source. Its text can be larger than a request, so it follows in pieces."""

from typing import Annotated, Literal

from pydantic import Field

from recite.api.fields import Name
from recite.api.transfer.basics import Count, Moment, Since1970, Strict, Uuid
from recite.api.transfer.peers import Remark, Word

PIECE_CHARACTERS = 200_000


class SourceRecord(Strict):
    kind: Literal["source"] = "source"
    id: Uuid
    origin: Literal["file", "url"]
    label: Annotated[str, Field(min_length=1, max_length=4096)]
    content_type: Name | None = None
    file_type: Word
    size: Count
    characters: Annotated[int, Field(ge=1, le=5_500_000)]
    masked: Count = 0
    quarantine: Remark | None = None
    dated_at: Moment
    created_at: Since1970


class SourceTextRecord(Strict):
    kind: Literal["source_text"] = "source_text"
    source_id: Uuid
    start: Annotated[Count, Field(multiple_of=PIECE_CHARACTERS)]
    text: Annotated[str, Field(min_length=1, max_length=PIECE_CHARACTERS)]


def piece_lengths(characters: int) -> dict[int, int]:
    """By where each piece starts."""
    return {start: min(PIECE_CHARACTERS, characters - start) for start in range(0, characters, PIECE_CHARACTERS)}
