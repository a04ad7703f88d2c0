"""A file's first and last lines, and the bodies that carry the records between them."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from recite.api.fields import Name
from recite.api.json_text import few_enough
from recite.api.transfer.basics import Count, Moment, Strict
from recite.api.transfer.mem import CoreChangeRecord, CoreRecord, LinkRecord, NoteRecord, PoolRecord
from recite.api.transfer.peers import (
    ClaimChangeRecord,
    ClaimRecord,
    EchoRecord,
    EventRecord,
    EvidenceRecord,
    LabelRecord,
    MessageRecord,
    SeatRecord,
    WriteRecord,
)
from recite.api.transfer.sources import SourceRecord, SourceTextRecord

VERSION = 3
MAX_RECORDS_A_CALL = 500

MemRecord = PoolRecord | NoteRecord | LinkRecord | CoreRecord | CoreChangeRecord
PeerRecord = (
    WriteRecord
    | MessageRecord
    | ClaimRecord
    | EvidenceRecord
    | EchoRecord
    | ClaimChangeRecord
    | EventRecord
    | SeatRecord
)
Record = Annotated[SourceRecord | SourceTextRecord | MemRecord | LabelRecord | PeerRecord, Field(discriminator="kind")]


class Header(Strict):
    kind: Literal["recite-export"] = "recite-export"
    version: int
    agent: Name
    exported_at: Moment


class End(Strict):
    kind: Literal["end"] = "end"
    counts: dict[str, Count]


class ExportPage(BaseModel):
    header: Header
    discard: int = 0
    """How many of the records received last to drop first. Their peer has changed, and starts again."""
    records: list[Record] = []
    notices: list[str] = []
    next_cursor: str | None = None


class ImportBatch(Strict):
    version: Literal[1, 2, 3]
    agent: Name | None = None
    """Whose export it is. What this agent wrote becomes the key's."""
    records: list[Annotated[Record, BeforeValidator(lambda record: few_enough(record))]] = Field(
        max_length=MAX_RECORDS_A_CALL, fail_fast=True
    )


class Imported(BaseModel):
    agent: str
    """The key's."""
    done: int = 0
    """How many of the records were dealt with in the time of one call. Send the rest again."""
    added: int = 0
    present: int = 0
    skipped: int = 0
    notices: dict[str, int] = {}
    """What was skipped or changed, with how many records each sentence is about."""
    jobs: list[str] = []
    """The events that are indexing imported sources."""

    def notice(self, sentence: str, count: int = 1) -> None:
        self.notices[sentence] = self.notices.get(sentence, 0) + count

    def skip(self, why: str, count: int = 1) -> None:
        self.skipped += count
        self.notice(f"Skipped {why}.", count)

    def include(self, other: "Imported") -> None:
        self.done += other.done
        self.added += other.added
        self.present += other.present
        self.skipped += other.skipped
        self.jobs += other.jobs
        for sentence, count in other.notices.items():
            self.notice(sentence, count)
