"""Receives the form of a presigned upload, as S3 does for a deployed stack."""

import uuid

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from recite.api.v1.sources import MAX_UPLOAD_BYTES
from recite.domain.errors import Invalid, Refusal, TooLarge
from recite.web.errors import reply_to_error
from recite_local.folder_blobs import FolderBlobs

FORM_BYTES = 64 * 1024


async def receive_upload(blobs: FolderBlobs, request: Request) -> Response:
    try:
        if int(request.headers.get("content-length", 0)) > MAX_UPLOAD_BYTES + FORM_BYTES:
            # A client that is cut off while sending never sees the refusal.
            async for _ in request.stream():
                pass
            raise TooLarge("The file is over the limit of 50 MB.")
        async with request.form(max_files=1) as form:
            file = form.get("file")
            if not isinstance(file, UploadFile):
                raise Invalid("Send a multipart form with the upload's fields, and then the file as `file`.")
            fields = {name: value for name, value in form.items() if isinstance(value, str)}
            blobs.receive(fields, await file.read(MAX_UPLOAD_BYTES + 1))
    except (Refusal, HTTPException) as error:
        return reply_to_error("/v1/ingest/uploads", str(uuid.uuid4()), error)
    return Response(status_code=204)
