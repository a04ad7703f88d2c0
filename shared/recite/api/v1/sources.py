"""Ingest requests, plans, jobs and sources. These use camelCase, as their clients do."""

from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, Field, StrictBool, StringConstraints, model_validator

from recite.api.fields import CONTROL_CHARACTER, Label, Metadata, Name, not_blank, only_when_set
from recite.api.v1.basics import Closed, Time, When
from recite.api.v1.camel import CamelReply
from recite.api.v1.messages import Failure, Status

MAX_INLINE_BYTES = 3 * 1024 * 1024
MAX_UPLOAD_BYTES = 50 * 1024 * 1024


def _is_one_line(text: str) -> str:
    if CONTROL_CHARACTER.search(not_blank(text)):
        raise ValueError("must not hold control characters")
    return text


DocumentId = Annotated[str, StringConstraints(max_length=1024), AfterValidator(_is_one_line)]


class Ingest(Closed):
    dryRun: StrictBool = True
    datedAt: When | None = None
    idempotencyKey: Annotated[str, StringConstraints(min_length=8, max_length=160)] | None = None
    # Left out of a dump while unset, so that a request hashes as it did before these fields existed.
    documentId: DocumentId | None = only_when_set()
    """The source replaces the earlier one with this id, once it succeeds."""
    peerId: Label | None = only_when_set()
    """Makes the source private to this peer."""
    metadata: Metadata | None = only_when_set()

    @model_validator(mode="after")
    def _live_has_a_key(self) -> "Ingest":
        if not self.dryRun and self.idempotencyKey is None:
            raise ValueError("needs an idempotencyKey when dryRun is false")
        return self


class FileIngest(Ingest):
    filename: Name
    contentBase64: str | None = None
    uploadId: UUID | None = None
    contentType: Name | None = None

    @model_validator(mode="after")
    def _has_one_content(self) -> "FileIngest":
        if (self.contentBase64 is None) == (self.uploadId is None):
            raise ValueError("needs either contentBase64 or uploadId")
        return self


class UrlIngest(Ingest):
    url: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2048)]


class NewUpload(Closed):
    filename: Name


class Upload(CamelReply):
    """Send a multipart form to `url`: `fields`, and then the file as `file`."""

    upload_id: str
    method: Literal["POST"] = "POST"
    url: str
    fields: dict[str, str]
    max_bytes: int = MAX_UPLOAD_BYTES
    expires_at: Time


class Origin(CamelReply):
    kind: str
    title: str
    filename: str | None = only_when_set()
    url: str | None = only_when_set()
    content_type: str | None
    dated_at: Time
    bytes: int | None


class Records(CamelReply):
    total: int
    source_excerpts: int


class Preview(CamelReply):
    title: str
    word_count: int
    text_preview: str


class Plan(CamelReply):
    dry_run: bool = True
    status: Literal["ready", "quarantined", "failed"]
    """What a live request would come to."""
    file_type: str | None
    source: Origin
    records: Records
    source_previews: list[Preview]
    warnings: list[str]


class PlanEnvelope(CamelReply):
    schema_version: Literal["marrow-ingest-plan-v1"] = "marrow-ingest-plan-v1"
    mode: Literal["dry-run"] = "dry-run"
    plan: Plan
    warnings: list[str]


class JobRequest(CamelReply):
    source: Origin


class JobResult(CamelReply):
    records: Records
    warnings: list[str]
    source: Origin | None


class Job(CamelReply):
    id: str
    source_id: str
    kind: str
    status: Status
    request: JobRequest | None
    """Gone once the source is erased."""
    result: JobResult | None
    failure: Failure | None
    attempts: int
    max_attempts: int
    created_at: Time
    updated_at: Time
    completed_at: Time | None


class JobEnvelope(CamelReply):
    schema_version: Literal["marrow-ingest-job-v1"] = "marrow-ingest-job-v1"
    mode: Literal["live"] = "live"
    created: bool = False
    job: Job


class Pagination(CamelReply):
    limit: int
    next_cursor: str | None


class JobList(CamelReply):
    schema_version: Literal["marrow-ingest-job-list-v1"] = "marrow-ingest-job-list-v1"
    jobs: list[Job]
    pagination: Pagination


class SourceListing(BaseModel):
    limit: Annotated[int, Field(ge=1, le=100)] = 20
    cursor: str | None = None
    peerId: Label | None = None
    """Only this peer's private sources."""
    shared: bool = False
    """Only the shared sources."""

    @model_validator(mode="after")
    def _has_one_filter(self) -> "SourceListing":
        if self.shared and self.peerId:
            raise ValueError("must give peerId or shared, and not both")
        return self


class Source(CamelReply):
    id: str
    document_id: str | None
    peer_id: str | None
    metadata: dict[str, Any]
    source: Origin
    file_type: str | None


class ListedSource(Source):
    content_hash: str | None
    """The SHA-256 of the file's bytes, in hex. Null until they are read, and for sources of earlier releases."""
    characters: int | None
    status: Status = "queued"
    failure: Failure | None = None
    warnings: list[str] = Field(default=[])
    created_at: Time


class SourceList(CamelReply):
    sources: list[ListedSource]
    pagination: Pagination


class SourceText(Source):
    characters: int = Field(description="The length of the whole text, in code points.")
    offset: int
    text: str
    next_offset: int | None
