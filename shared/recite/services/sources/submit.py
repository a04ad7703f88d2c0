"""Takes in a file or a URL: as a plan that stores nothing, or as a job."""

import base64
import json
import uuid

from recite.api.problems import USE_AN_UPLOAD
from recite.api.v1.basics import to_ms
from recite.api.v1.sources import (
    MAX_INLINE_BYTES,
    MAX_UPLOAD_BYTES,
    FileIngest,
    Ingest,
    JobEnvelope,
    Plan,
    PlanEnvelope,
    Preview,
    Upload,
    UrlIngest,
)
from recite.domain.access import Caller
from recite.domain.errors import IdempotencyConflict, Invalid, TooLarge
from recite.domain.spans import into_passages
from recite.providers.documents.errors import Unreadable
from recite.providers.fetch import check_url
from recite.services.jobs.states import enqueue, find_job, send_wakeup
from recite.services.jobs.uploads import open_upload
from recite.services.runtime import Runtime
from recite.services.sources.peers import changing, stored_upload_id, with_peer
from recite.services.sources.reading import content_hash, parts_of, read_source, stretch_end, warnings_for
from recite.services.sources.records import JOB, listed, new_source_job, origin_of, present_job, records_of
from recite.services.sources.versions import add_version, document_of, has_same_content, job_already_sent, serving
from recite.store.blobs import upload_key
from recite.store.contention import retry_on_conflict
from recite.store.inbox_items import IdempotencyItem, idempotency_key
from recite.store.item import Item
from recite.store.job_items import JobItem
from recite.store.keys import digest
from recite.store.source_items import SourceItem, new_source
from recite.store.table import Conflict
from recite.text.credentials import mask_credentials
from recite.text.metadata import mask_metadata
from recite.text.sentences import split_sentences

UPLOAD_SECONDS = 900
PREVIEW_CHARACTERS = 500


def start_upload(runtime: Runtime, caller: Caller) -> Upload:
    caller.require("ingest")
    upload_id = str(uuid.uuid4())
    key = upload_key(caller.confined().account, stored_upload_id(caller, upload_id))
    form = runtime.blobs.presign_upload(key, MAX_UPLOAD_BYTES, UPLOAD_SECONDS)
    expires_at = runtime.clock() + 1000 * UPLOAD_SECONDS
    open_upload(runtime, key, expires_at)
    return Upload(upload_id=upload_id, url=form.url, fields=form.fields, expires_at=expires_at)


def ingest_file(runtime: Runtime, caller: Caller, asked: FileIngest) -> PlanEnvelope | JobEnvelope:
    caller.require("ingest")
    inline = None if asked.contentBase64 is None else _decode(asked.contentBase64)
    source = _draft(runtime, caller, asked, "file", mask_credentials(asked.filename)[0])
    source.content_type, source.content_hash = asked.contentType, None if inline is None else content_hash(inline)
    source.upload_id = stored_upload_id(caller, asked.uploadId) if asked.uploadId else None
    return _submit(runtime, caller, asked, source, inline)


def ingest_url(runtime: Runtime, caller: Caller, asked: UrlIngest) -> PlanEnvelope | JobEnvelope:
    caller.require("ingest")
    try:
        check_url(asked.url)
    except ValueError as error:
        raise Invalid(f"url: {error}") from None
    if mask_credentials(asked.url)[1]:
        raise Invalid("url holds a credential, which would be stored as the source's label. Send the file instead.")
    return _submit(runtime, caller, asked, _draft(runtime, caller, asked, "url", asked.url), None)


def _decode(content: str) -> bytes:
    try:
        # The base64 command breaks its output into lines.
        data = base64.b64decode("".join(content.split()), validate=True)
    except ValueError:
        raise Invalid("contentBase64 is not valid base64.") from None
    if len(data) > MAX_INLINE_BYTES:
        raise TooLarge(USE_AN_UPLOAD)
    return data


def _draft(runtime: Runtime, caller: Caller, asked: Ingest, origin: str, label: str) -> SourceItem:
    account, now = changing(caller, asked.peerId).account, runtime.clock()
    if asked.documentId and mask_credentials(asked.documentId)[1]:
        raise Invalid("documentId holds a credential, which would be stored. Choose another id.")
    dated_at = to_ms(asked.datedAt) if asked.datedAt else now
    source = new_source(account, str(uuid.uuid4()), asked.peerId, origin=origin, label=label, indexed=False)
    source.dated_at, source.created_at = dated_at, now
    source.document_id, source.metadata = asked.documentId, mask_metadata(asked.metadata or {})
    return source


def _submit(
    runtime: Runtime, caller: Caller, asked: Ingest, source: SourceItem, inline: bytes | None
) -> PlanEnvelope | JobEnvelope:
    account = source.account
    if asked.dryRun:
        plan = _plan(runtime, account, source, inline)
        return PlanEnvelope(plan=plan, warnings=plan.warnings)
    # Bound keys choose theirs apart from each other, and must not learn of each other's.
    chooser = f"ingest-{digest(caller.peer_id)}" if caller.peer_id else "ingest"
    source.idempotency = digest(f"{chooser}#{asked.idempotencyKey}")
    request = digest(json.dumps(asked.model_dump(mode="json"), sort_keys=True))
    job = _commit(runtime, account, source, request, inline)
    if job.unfinished:
        send_wakeup(runtime, job)
    return JobEnvelope(created=job.id == source.id, job=present_job(runtime, job))


def _plan(runtime: Runtime, account: str, source: SourceItem, inline: bytes | None) -> Plan:
    try:
        text = read_source(runtime, account, source, inline).text
        problems = [source.quarantine] if source.quarantine else []
    except Unreadable as error:
        text, problems = "", [error.message]
    passages = start = 0
    while start < len(text):
        end = stretch_end(text, start)
        for part in parts_of(source, text, start, end):
            passages += sum(1 for _ in into_passages(part.text, split_sentences(part.text)))
        start = end
    preview = Preview(title=source.label, word_count=len(text.split()), text_preview=text[:PREVIEW_CHARACTERS])
    return Plan(
        status="failed" if not text else "quarantined" if problems else "ready",
        file_type=source.file_type,
        source=origin_of(source),
        records=records_of(passages),
        source_previews=[preview] if text else [],
        warnings=[*problems, *warnings_for(source)],
    )


@retry_on_conflict
def _commit(runtime: Runtime, account: str, draft: SourceItem, request: str, inline: bytes | None) -> JobItem:
    """The new job, or the one that the idempotency key already stands for, or that of the same version."""
    address = idempotency_key(account, draft.idempotency or "")
    earlier = IdempotencyItem.find(runtime.table, address)
    if earlier and (job := find_job(runtime, account, earlier.reply)):
        if earlier.request != request:
            raise IdempotencyConflict("This idempotencyKey was used for a different request. Nothing was changed.")
        return job

    source = SourceItem.of(draft.serialize())
    document = document_of(runtime, source)
    if job := job_already_sent(runtime, source, document):
        return job
    rows = [*add_version(source, document), *(with_peer(runtime, account, source.peer_id) if source.peer_id else [])]
    job = new_source_job(runtime, source, JOB)
    job.sk = source.id
    if (current := serving(runtime, source, document)) and has_same_content(source, current):
        job.result = {"source_id": current.id}
    if inline is not None:
        source.upload_id, source.size = source.id, len(inline)
        runtime.blobs.put(upload_key(account, source.id), inline)
    elif source.upload_id and (key := upload_key(account, source.upload_id)) not in runtime.blobs.under(key):
        raise Invalid("uploadId names no uploaded file. Send the file to the upload's url first.")
    rows += [source.put_if_unchanged(), *(Item.at(key).put() for key in source.listings()), *listed(job)]
    record = IdempotencyItem.at(address, request=request, reply=job.id, guard=earlier.guard if earlier else None)
    try:
        runtime.table.transact([*rows, record.put_if_unchanged(), *enqueue(runtime, job)])
    except Conflict:
        # No source will point at this copy, so no erasure would find it.
        runtime.blobs.delete_prefix(upload_key(account, source.id))
        raise
    return job
