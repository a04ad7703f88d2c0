"""Checks records, and what they refer to, before any is sent. The server checks each again."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import click
from pydantic import TypeAdapter, ValidationError

from recite.api.problems import issue_sentence
from recite.api.transfer.basics import BadRecord
from recite.api.transfer.mem import CoreChangeRecord, CoreRecord, LinkRecord, NoteRecord, PoolRecord
from recite.api.transfer.peers import (
    ClaimChangeRecord,
    ClaimRecord,
    EchoRecord,
    EventRecord,
    EvidenceRecord,
    LabelRecord,
    MessageRecord,
    WriteRecord,
    check_citation,
)
from recite.api.transfer.records import PeerRecord, Record
from recite.api.transfer.sources import SourceRecord, SourceTextRecord, piece_lengths

_RECORD: TypeAdapter[Record] = TypeAdapter(Record)


class Line(NamedTuple):
    where: str
    """Such as "line 7"."""
    fields: Any


class BadInput(click.ClickException):
    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"{where}: {problem}")


def explain(error: ValidationError, skip: int = 0) -> str:
    first = error.errors()[0]
    return issue_sentence(".".join(map(str, first["loc"][skip:])) or "The record", first)


def checked(lines: Iterable[Line]) -> Iterator[tuple[str, Record]]:
    references = _References()
    for where, fields in lines:
        try:
            record = _RECORD.validate_python(fields)
            references.check(record)
        except ValidationError as error:
            raise BadInput(where, explain(error, skip=1)) from None
        except BadRecord as error:
            raise BadInput(where, str(error)) from None
        yield where, record


class _References:
    """It holds the messages of one peer at a time."""

    def __init__(self) -> None:
        self._seen: set[tuple[object, ...]] = set()
        self._writes: dict[str, WriteRecord] = {}
        self._messages: dict[tuple[str, int], MessageRecord] = {}
        self._sizes: Counter[str] = Counter()
        self._peer: str | None = None
        self._pieces: list[tuple[str, int, int]] = []
        """The source, start and length of each piece of text that has to come next."""

    def check(self, record: Record) -> None:
        piece = (record.source_id, record.start, len(record.text)) if isinstance(record, SourceTextRecord) else None
        if piece != (self._pieces.pop(0) if self._pieces else None):
            raise BadRecord(record, "A source must be followed by exactly its text, piece by piece.")
        match record:
            case SourceRecord():
                self._add(record, "source", record.id)
                self._pieces = [(record.id, *each) for each in piece_lengths(record.characters).items()]
            case SourceTextRecord():
                pass
            case PoolRecord():
                self._add(record, "pool", record.name)
            case NoteRecord():
                if record.pool:
                    self._need(record, "pool", record.pool)
                self._add(record, "note", record.id, record.pool)
            case LinkRecord():
                self._need(record, "note", record.source, record.pool)
                self._need(record, "note", record.target, record.pool)
            case CoreRecord():
                self._add(record, "core key", record.key)
            case CoreChangeRecord():
                self._need(record, "core key", record.key)
            case LabelRecord():
                self._add(record, record.kind, record.id)
                if record.kind == "peer":
                    self._peer, self._writes, self._messages = record.id, {}, {}
            case _:
                if record.peer_id != self._peer:
                    raise BadRecord(record, f"It does not follow the record of its peer, {record.peer_id}.")
                self._check_for_peer(record)

    def _check_for_peer(self, record: PeerRecord) -> None:
        match record:
            case WriteRecord():
                self._add(record, "write", record.event_id)
                self._writes[record.event_id] = record
            case MessageRecord():
                place = (record.event_id, record.position)
                if record.position >= self._write(record).size or place in self._messages:
                    raise BadRecord(record, f"Its write has no free position {record.position}.")
                self._add(record, "message", record.id)
                self._messages[place] = record
                self._sizes[record.event_id] += 1
            case ClaimRecord():
                self._add(record, "claim", record.id)
                self._check_evidence(record)
            case EvidenceRecord():
                self._need(record, "claim", record.claim_id)
                self._check_evidence(record)
            case ClaimChangeRecord():
                self._need(record, "claim", record.claim_id)
            case EchoRecord():
                self._need(record, "evidence in", record.of.origin, record.of.start, record.of.number)
                self._need(record, "message", record.message_id)
            case EventRecord():
                if self._sizes[record.event_id] != self._write(record).size:
                    raise BadRecord(record, "Some messages of its write have no record before it.")
                self._add(record, "event", record.event_id)

    def _check_evidence(self, record: ClaimRecord | EvidenceRecord) -> None:
        cited = record.evidence
        self._add(record, "evidence in", cited.at.origin, cited.at.start, cited.at.number)
        if cited.at.in_message:
            check_citation(
                record, self._writes.get(cited.event_id), self._messages.get((cited.event_id, cited.position))
            )

    def _write(self, record: MessageRecord | EventRecord) -> WriteRecord:
        if record.event_id not in self._writes:
            raise BadRecord(record, f"The write {record.event_id} has no record before it.")
        return self._writes[record.event_id]

    def _add(self, record: Record, *name: object) -> None:
        if name in self._seen:
            raise BadRecord(record, f"The {name[0]} {name[1]} has a record already.")
        self._seen.add(name)

    def _need(self, record: Record, *name: object) -> None:
        if name not in self._seen:
            raise BadRecord(record, f"The {name[0]} {name[1]} has no record before it.")
