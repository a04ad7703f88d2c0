"""Ingest, its jobs, and sources."""

from typing import Annotated, Any
from urllib.parse import urljoin
from uuid import UUID

from fastapi import Query, Request, Response

from recite.api.v1.sources import (
    FileIngest,
    JobEnvelope,
    JobList,
    NewUpload,
    PlanEnvelope,
    SourceList,
    SourceListing,
    SourceText,
    Upload,
    UrlIngest,
)
from recite.services.sources import listing, records, removal, submit
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Here, Keyed
from recite.web.errors import V1Error

app = create_app("sources", V1Error)

LIVE: dict[int | str, dict[str, Any]] = {202: {"model": JobEnvelope, "description": "Accepted"}}


@app.post("/v1/ingest/file", responses=LIVE)
def ingest_file(runtime: Here, caller: Keyed, body: FileIngest, response: Response) -> PlanEnvelope | JobEnvelope:
    """Plan a file's ingest or, with `dryRun` false, start it."""
    response.status_code = 200 if body.dryRun else 202
    return submit.ingest_file(runtime, caller, body)


@app.post("/v1/ingest/url", responses=LIVE)
def ingest_url(runtime: Here, caller: Keyed, body: UrlIngest, response: Response) -> PlanEnvelope | JobEnvelope:
    """Plan a public page's ingest or, with `dryRun` false, start it."""
    response.status_code = 200 if body.dryRun else 202
    return submit.ingest_url(runtime, caller, body)


@app.post("/v1/ingest/uploads")
def start_upload(runtime: Here, caller: Keyed, body: NewUpload, request: Request) -> Upload:
    """Get a form by which to upload a file of up to 50 MB."""
    upload = submit.start_upload(runtime, caller)
    upload.url = urljoin(str(request.base_url), upload.url)
    return upload


@app.get("/v1/ingest/jobs")
def list_jobs(
    runtime: Here, caller: Keyed, limit: Annotated[int, Query(ge=1, le=100)] = 20, cursor: str | None = None
) -> JobList:
    """List ingest jobs, latest first."""
    return listing.list_jobs(runtime, caller, limit, cursor)


@app.get("/v1/ingest/jobs/{id}")
def get_job(runtime: Here, caller: Keyed, id: UUID) -> JobEnvelope:
    """Read the job that ingests or erases a source."""
    return records.get_job(runtime, caller, str(id))


@app.get("/v1/sources")
def list_sources(runtime: Here, caller: Keyed, asked: Annotated[SourceListing, Query()]) -> SourceList:
    """List sources by id, with the status of each. Replaced ones are left out."""
    return listing.list_sources(runtime, caller, asked)


@app.get("/v1/sources/{id}")
def get_source(
    runtime: Here,
    caller: Keyed,
    id: UUID,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=400_000)] = 100_000,
) -> SourceText:
    """Read a stretch of a source's extracted text, which is what citations point into."""
    return records.get_source(runtime, caller, str(id), offset, limit)


@app.delete("/v1/sources/{id}", status_code=202)
def erase_source(runtime: Here, caller: Keyed, id: UUID) -> JobEnvelope:
    """Erase a source. Poll the job."""
    return removal.erase_source(runtime, caller, str(id))


handler = lambda_handler(app)
