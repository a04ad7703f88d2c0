"""Sources, and the jobs that ingest them."""

from datetime import datetime
from typing import Any

from recite_client.replies.base import CamelReply, Reply, Status
from recite_client.replies.messages import Failure


class Origin(CamelReply):
    kind: str
    title: str
    filename: str | None = None
    url: str | None = None
    content_type: str | None = None
    dated_at: datetime
    bytes: int | None = None


class Records(CamelReply):
    total: int
    source_excerpts: int


class JobRequest(Reply):
    source: Origin


class JobResult(Reply):
    records: Records
    warnings: list[str]
    source: Origin | None = None


class Job(CamelReply):
    id: str
    source_id: str
    kind: str
    status: Status
    request: JobRequest | None = None
    result: JobResult | None = None
    failure: Failure | None = None
    attempts: int
    max_attempts: int
    created_at: datetime
    updated_at: datetime
    completed_at: datetime | None = None


class JobEnvelope(CamelReply):
    schema_version: str = "marrow-ingest-job-v1"
    mode: str = "live"
    created: bool = False
    job: Job


class Pagination(CamelReply):
    limit: int
    next_cursor: str | None = None


class JobList(CamelReply):
    schema_version: str = "marrow-ingest-job-list-v1"
    jobs: list[Job]
    pagination: Pagination


class Preview(CamelReply):
    title: str
    word_count: int
    text_preview: str


class Plan(CamelReply):
    dry_run: bool = True
    status: str
    file_type: str | None = None
    source: Origin
    records: Records
    source_previews: list[Preview]
    warnings: list[str]


class PlanEnvelope(CamelReply):
    schema_version: str = "marrow-ingest-plan-v1"
    mode: str = "dry-run"
    plan: Plan
    warnings: list[str]


class Upload(CamelReply):
    upload_id: str
    method: str = "POST"
    url: str
    fields: dict[str, str]
    max_bytes: int = 52428800
    expires_at: datetime


class _Source(CamelReply):
    id: str
    document_id: str | None = None
    peer_id: str | None = None
    metadata: dict[str, Any]
    source: Origin
    file_type: str | None = None


class ListedSource(_Source):
    content_hash: str | None = None
    characters: int | None = None
    status: Status = "queued"
    failure: Failure | None = None
    warnings: list[str] = []
    created_at: datetime


class SourceList(Reply):
    sources: list[ListedSource]
    pagination: Pagination


class SourceText(_Source):
    characters: int
    offset: int
    text: str
    next_offset: int | None = None
