"""The blob port and its S3 adapter, for what is too large for a row. Keys are made of hashes, ids and slashes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from recite.domain.errors import Misconfigured, Unavailable
from recite.store.keys import digest

# All attempts together must end inside a request's 29 seconds.
CONFIG = Config(
    connect_timeout=2, read_timeout=5, retries={"mode": "standard", "total_max_attempts": 3}, signature_version="s3v4"
)
OUTAGE = "The file store is busy or out of reach. Try again shortly."
UPLOADS = "uploads"
# A lifecycle rule cannot match the middle of a key, so the one in template.yaml finds uploads by this tag.
_TAG = "kind=upload"
_TAG_XML = "<Tagging><TagSet><Tag><Key>kind</Key><Value>upload</Value></Tag></TagSet></Tagging>"


def blob_prefix(account: str) -> str:
    """Every blob of the account lies under this."""
    return digest(account) + "/"


def upload_key(account: str, upload_id: str) -> str:
    """Where a file waits to be read. Whatever is still there after a day expires."""
    return f"{blob_prefix(account)}{UPLOADS}/{upload_id}"


def marker_key(upload: str) -> str:
    """An empty blob that says the upload is still wanted. It lies under the upload's key, so it is deleted with it."""
    return f"{upload}/wanted"


class Form(NamedTuple):
    """A multipart POST: `fields`, and then the file as `file`. A relative `url` is on the API's own host."""

    url: str
    fields: dict[str, str]


class Blobs(Protocol):
    """A blob is written whole or not at all, and every read is consistent. An outage raises `Unavailable`."""

    def put(self, key: str, data: bytes) -> None: ...

    def get(self, key: str) -> bytes | None: ...

    def under(self, prefix: str) -> list[str]:
        """The keys that start with `prefix`."""

    def delete_prefix(self, prefix: str) -> None: ...

    def presign_upload(self, key: str, most_bytes: int, seconds: int) -> Form:
        """Lets whoever holds the form write `key`, which is an `upload_key`."""


class S3Blobs:
    def __init__(self, bucket: str | None) -> None:
        self._bucket = bucket

    def put(self, key: str, data: bytes) -> None:
        tags = {"Tagging": _TAG} if f"/{UPLOADS}/" in key else {}
        with self._s3() as client:
            client.put_object(Bucket=self._bucket, Key=key, Body=data, **tags)

    def get(self, key: str) -> bytes | None:
        with self._s3() as client:
            try:
                return bytes(client.get_object(Bucket=self._bucket, Key=key)["Body"].read())
            except client.exceptions.NoSuchKey:
                return None

    def under(self, prefix: str) -> list[str]:
        return [key for page in self._pages(prefix) for key in page]

    def delete_prefix(self, prefix: str) -> None:
        for page in filter(None, self._pages(prefix)):
            with self._s3() as client:
                reply = client.delete_objects(Bucket=self._bucket, Delete={"Objects": [{"Key": key} for key in page]})
            if reply.get("Errors"):
                raise Unavailable(OUTAGE)

    def presign_upload(self, key: str, most_bytes: int, seconds: int) -> Form:
        conditions = [{"tagging": _TAG_XML}, ["content-length-range", 0, most_bytes]]
        with self._s3():
            form = self._signer.generate_presigned_post(self._bucket, key, {"tagging": _TAG_XML}, conditions, seconds)
        return Form(**form)

    def _pages(self, prefix: str) -> Iterator[list[str]]:
        with self._s3() as client:
            for page in client.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, Prefix=prefix):
                yield [each["Key"] for each in page.get("Contents", ())]

    @cached_property
    def _client(self) -> Any:
        """Made on first use, because most functions keep no blobs."""
        if self._bucket is None:
            raise Misconfigured("RECITE_BUCKET must name the S3 bucket.")
        return boto3.client("s3", config=CONFIG)

    @cached_property
    def _signer(self) -> Any:
        """By default a form names S3's global host, which redirects for a new bucket and refuses in newer regions."""
        if not self._client.meta.endpoint_url.endswith(".amazonaws.com"):
            # An emulator has no host name for each bucket.
            return self._client
        return boto3.client("s3", config=CONFIG.merge(Config(s3={"addressing_style": "virtual"})))

    @contextmanager
    def _s3(self) -> Iterator[Any]:
        try:
            yield self._client
        except (BotoCoreError, ClientError) as error:
            raise Unavailable(OUTAGE) from error
