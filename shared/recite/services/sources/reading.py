"""Turns a source's bytes into its screened text, and that into stretches to index. A plan and a job share this."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from recite.providers.documents.errors import Unreadable
from recite.providers.documents.formats import file_type
from recite.providers.documents.reader import read_file
from recite.providers.fetch import fetch
from recite.services.runtime import Runtime
from recite.services.sources.pages import mask_pages, pages_in
from recite.store.blobs import upload_key
from recite.store.source_items import SourceItem
from recite.text.credentials import MASK, mask_credentials
from recite.text.injection import injection_reason

STRETCH_CHARACTERS = 20_000


class Document(NamedTuple):
    original: bytes | None
    """None if it holds a credential."""
    text: str


class Part(NamedTuple):
    start: int
    text: str
    page: int | None


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_source(runtime: Runtime, account: str, source: SourceItem, inline: bytes | None = None) -> Document:
    """Fills in what reading tells of `source`, without saving it. Raises `Unreadable`."""
    filename, data = source.label, inline
    if source.origin == "url":
        page = fetch(source.label, runtime.settings.url_allow)
        filename, data, source.content_type = page.filename, page.data, page.content_type and page.content_type[:200]
    elif source.upload_id:
        data = runtime.blobs.get(upload_key(account, source.upload_id))
    if data is None:
        raise Unreadable("upload_missing", "The uploaded file is gone: it has expired or was used. Send it again.")
    source.size, source.file_type = len(data), file_type(filename, source.content_type)
    source.content_hash, source.paged = content_hash(data), source.file_type == "pdf"
    read = read_file(data, filename, source.content_type)
    source.guessed_encoding = read.guessed_encoding
    text, source.masked = (mask_pages if source.paged else mask_credentials)(read.text)
    source.characters = len(text)
    source.quarantine = injection_reason(text) or injection_reason(source.label)
    # A page can hold one in a script or a comment, which its text leaves out.
    hidden = source.file_type == "html" and mask_credentials(data.replace(b"\0", b"").decode("latin-1"))[1]
    return Document(None if source.masked or hidden else data, text)


def warnings_for(source: SourceItem) -> list[str]:
    warnings = ["Credentials in the text were masked, and the original file is not kept."] if source.masked else []
    if MASK in str(source.metadata):
        warnings.append("A credential in the metadata was masked.")
    if encoding := source.guessed_encoding:
        warnings.append(
            f"The file names no encoding and is not UTF-8, so it was read as {encoding}. "
            "If its letters look wrong, save it as UTF-8 and send it again."
        )
    return warnings


def parts_of(source: SourceItem, text: str, start: int, end: int) -> Iterator[Part]:
    """A stretch, cut where its pages end, so that no passage lies on two."""
    spans = pages_in(text, start, end) if source.paged else [(None, start, end)]
    return (Part(first, text[first:last], page) for page, first, last in spans)


def stretch_end(text: str, start: int) -> int:
    """Where the stretch that begins at `start` ends: at the strongest break in its second half."""
    limit = start + STRETCH_CHARACTERS
    if limit >= len(text):
        return len(text)
    breaks = (text.rfind(mark, start + STRETCH_CHARACTERS // 2, limit) for mark in ("\n\n", ". ", "。", "\n", " "))
    return next((found + 1 for found in breaks if found >= 0), limit)
