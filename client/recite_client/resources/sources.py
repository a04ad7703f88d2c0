"""Documents, and the jobs that ingest and erase them."""

import base64
from collections.abc import Mapping
from typing import Any, TypedDict, TypeVar, Unpack

from recite_client.binding import D, Resource, listing, operation
from recite_client.calls import FormPost, Listing, Plan, fetch, given, key_or_new, segment, send
from recite_client.paging import by_cursor
from recite_client.polling import WAIT_SECONDS, until_final
from recite_client.replies.base import When
from recite_client.replies.sources import (
    Job,
    JobEnvelope,
    JobList,
    ListedSource,
    PlanEnvelope,
    SourceList,
    SourceText,
    Upload,
)

R = TypeVar("R")
MAX_INLINE_BYTES = 3 * 1024 * 1024
LARGEST_PAGE = 100


class Document(TypedDict, total=False):
    peer: str | None
    """Makes the source private to this peer."""
    document_id: str | None
    """The source replaces the earlier one with this id."""
    dated_at: When | None
    metadata: Mapping[str, Any] | None
    idempotency_key: str | None


class Sources(Resource[D]):
    @operation
    def add_file(
        self, filename: str, data: bytes, *, content_type: str | None = None, **document: Unpack[Document]
    ) -> Plan[JobEnvelope]:
        """Up to 50 MB. `jobs.wait` follows the job."""
        return _file(JobEnvelope, filename, data, contentType=content_type, dryRun=False, **_fields(**document))

    @operation
    def add_url(self, url: str, **document: Unpack[Document]) -> Plan[JobEnvelope]:
        return fetch("/v1/ingest/url", JobEnvelope, url=url, dryRun=False, **_fields(**document))

    @operation
    def preview_file(self, filename: str, data: bytes, *, content_type: str | None = None) -> Plan[PlanEnvelope]:
        """What `add_file` would make of it."""
        return _file(PlanEnvelope, filename, data, contentType=content_type, dryRun=True)

    @operation
    def preview_url(self, url: str) -> Plan[PlanEnvelope]:
        return fetch("/v1/ingest/url", PlanEnvelope, url=url, dryRun=True)

    @listing
    def list(self, *, peer: str | None = None, shared: bool = False) -> Listing[ListedSource]:
        """All of them, or only the peer's private ones, or only the shared ones."""
        params = {"limit": LARGEST_PAGE, "peerId": peer, "shared": shared or None}
        return by_cursor("/v1/sources", SourceList, lambda page: (page.sources, page.pagination.next_cursor), params)

    @operation
    def get(self, source_id: str, *, offset: int | None = None, limit: int | None = None) -> Plan[SourceText]:
        """With its extracted text from `offset`, which goes on at `next_offset`."""
        return send("GET", f"/v1/sources/{segment(source_id)}", SourceText, params={"offset": offset, "limit": limit})

    @operation
    def erase(self, source_id: str) -> Plan[JobEnvelope]:
        return send("DELETE", f"/v1/sources/{segment(source_id)}", JobEnvelope)


class Jobs(Resource[D]):
    @operation
    def get(self, job_id: str) -> Plan[Job]:
        return _job(job_id)

    @operation
    def wait(self, job_id: str, seconds: float = WAIT_SECONDS) -> Plan[Job]:
        """The job once it is final, or as it is after `seconds`."""
        return until_final(lambda: _job(job_id), lambda job: job.status, seconds)

    @listing
    def list(self) -> Listing[Job]:
        params = {"limit": LARGEST_PAGE}
        return by_cursor("/v1/ingest/jobs", JobList, lambda page: (page.jobs, page.pagination.next_cursor), params)


def _job(job_id: str) -> Plan[Job]:
    return (yield from send("GET", f"/v1/ingest/jobs/{segment(job_id)}", JobEnvelope)).job


def _fields(
    peer: str | None = None,
    document_id: str | None = None,
    dated_at: When | None = None,
    metadata: Mapping[str, Any] | None = None,
    idempotency_key: str | None = None,
) -> dict[str, Any]:
    key = key_or_new(idempotency_key)
    return given(peerId=peer, documentId=document_id, datedAt=dated_at, metadata=metadata, idempotencyKey=key)


def _file(reply: type[R], filename: str, data: bytes, **fields: Any) -> Plan[R]:
    """A large file is uploaded first. A form that is never used expires, so asking twice does no harm."""
    if len(data) <= MAX_INLINE_BYTES:
        fields["contentBase64"] = base64.b64encode(data).decode()
    else:
        form = yield from fetch("/v1/ingest/uploads", Upload, filename=filename)
        yield FormPost(form.url, form.fields, data)
        fields["uploadId"] = form.upload_id
    return (yield from fetch("/v1/ingest/file", reply, filename=filename, **fields))
