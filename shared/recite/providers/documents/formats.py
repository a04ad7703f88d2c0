"""Tells a file's type from its name and media type. Functions without the documents layer import this too."""

import re
from pathlib import PurePosixPath

UNSUPPORTED = "This file type is unsupported. Send text, a log, Markdown, HTML, PDF, DOCX, CSV, TSV or JSON."
_BY_SUFFIX = {
    ".txt": "text",
    ".text": "text",
    ".log": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".docx": "docx",
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".psv": "csv",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
}
_BY_MEDIA_TYPE = {
    "text/plain": "text",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "text/x-log": "text",
    "text/csv": "csv",
    "application/csv": "csv",
    "text/tab-separated-values": "csv",
    "application/json": "json",
    "application/jsonl": "json",
    "application/ld+json": "json",
    "application/x-ndjson": "json",
}
_ROTATED_LOG = re.compile(r"\.log\.[\d_-]+$", re.IGNORECASE)


def file_type(filename: str, content_type: str | None) -> str | None:
    """One of text, markdown, html, pdf, docx, csv and json, or None for a file that cannot be read."""
    declared, named = _declared(content_type), _named(filename)
    if declared in ("csv", "json"):
        # Clients send these for a file of any kind, by copying the type of their own request.
        return named or declared
    # Servers and clients label anything text/plain, so that type yields to the name. The others do not:
    # the page that shows README.md is HTML.
    return named or declared if declared in (None, "text") else declared


def is_called_text(content_type: str | None) -> bool:
    return _declared(content_type) == "text"


def _declared(content_type: str | None) -> str | None:
    return _BY_MEDIA_TYPE.get((content_type or "").partition(";")[0].strip().lower())


def _named(filename: str) -> str | None:
    return _BY_SUFFIX.get(PurePosixPath(_ROTATED_LOG.sub(".log", filename.strip())).suffix.lower())
