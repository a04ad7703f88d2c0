"""The twin of the /v1 ingest routes. It plans no dry run, because this function has no room for the file readers."""

import base64
from typing import Annotated, Any
from uuid import UUID

from pydantic import AfterValidator, Field, StrictBool, StringConstraints, model_validator
from pydantic.json_schema import SkipJsonSchema

from recite.api.v1.basics import Closed, When
from recite.api.v1.sources import FileIngest, JobEnvelope, UrlIngest
from recite.domain.access import Caller
from recite.services.runtime import Runtime
from recite.services.sources import submit
from recite_functions.mcp.tool import Run, Tool, checked


def _live(dry_run: bool) -> bool:
    if dry_run:
        raise ValueError("must be false here: POST /v1/ingest/file and /v1/ingest/url plan a dry run")
    return dry_run


class IngestSource(Closed):
    """The fields of both routes. The model of the one that is meant checks them further."""

    idempotencyKey: Annotated[str, StringConstraints(min_length=8, max_length=160)]
    url: str | None = None
    filename: str | None = None
    content: str | None = Field(default=None, description="The file as plain text, for any format but PDF and DOCX.")
    contentBase64: str | None = None
    uploadId: UUID | None = None
    contentType: str | None = None
    datedAt: When | None = None
    documentId: str | None = None
    peerId: str | None = None
    metadata: dict[str, Any] | None = None
    dryRun: SkipJsonSchema[Annotated[StrictBool, AfterValidator(_live)]] = False

    @model_validator(mode="after")
    def _has_one_document(self) -> "IngestSource":
        if [self.url, self.content, self.contentBase64, self.uploadId].count(None) != 3:
            raise ValueError("must give exactly one of url, content, contentBase64 and uploadId")
        if self.url is not None and (self.filename, self.contentType) != (None, None):
            raise ValueError("must give no filename or contentType with a url")
        return self

    def body(self) -> dict[str, Any]:
        fields = self.model_dump(exclude_none=True, exclude={"content"})
        if self.content is not None:
            # A known ending of the filename overrules this type.
            fields.setdefault("contentType", "text/plain")
            # The mark settles the encoding, whatever the text's own <meta> or the contentType declares.
            fields["contentBase64"] = base64.b64encode(self.content.removeprefix("\ufeff").encode("utf-8-sig")).decode()
        return fields


def ingest_source(runtime: Runtime, caller: Caller, asked: IngestSource) -> JobEnvelope:
    """Store a document so that answers can cite it. Give a `url`, or a `filename` with `content`, `contentBase64` or
    `uploadId`. Call get_event with the job's id until it has succeeded, and then name that id in the `source_ids` of
    add_messages: ask and get_context then search it for that peer. They also search a document given that `peerId`,
    and with `sources` every shared one."""
    if asked.url is None:
        started = submit.ingest_file(runtime, caller, checked(FileIngest, asked.body()))
    else:
        started = submit.ingest_url(runtime, caller, checked(UrlIngest, asked.body()))
    assert isinstance(started, JobEnvelope)
    return started


TOOLS: list[Tool[Run]] = [Tool(ingest_source, "Ingest a document", open_world=True)]
