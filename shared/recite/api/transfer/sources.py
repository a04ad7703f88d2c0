"""The records of a source. Its text can be larger than a request, so it follows in pieces."""

from typing import Annotated, Literal

from pydantic import Field

from recite.api.fields import Label, Name, StoredMetadata, only_when_set
from recite.api.transfer.basics import Count, Moment, Order, Since1970, Strict, Uuid
from recite.api.transfer.peers import Remark, Word
from recite.api.v1.sources import DocumentId

PIECE_CHARACTERS = 200_000
MAX_ALIASES = 8000
"""As many as fit in a source's row."""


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
    peer_id: Label | None = only_when_set()
    metadata: StoredMetadata | None = only_when_set()
    content_hash: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")] | None = only_when_set()
    paged: bool | None = only_when_set()
    document_id: DocumentId | None = only_when_set()
    version: Order | None = only_when_set()
    aliases: Annotated[list[Uuid], Field(max_length=MAX_ALIASES)] | None = only_when_set()
    """The ids of the sources that it has replaced, which writes may name."""


class SourceTextRecord(Strict):
    kind: Literal["source_text"] = "source_text"
    source_id: Uuid
    start: Annotated[Count, Field(multiple_of=PIECE_CHARACTERS)]
    text: Annotated[str, Field(min_length=1, max_length=PIECE_CHARACTERS)]


def piece_lengths(characters: int) -> dict[int, int]:
    """By where each piece starts."""
    return {start: min(PIECE_CHARACTERS, characters - start) for start in range(0, characters, PIECE_CHARACTERS)}
