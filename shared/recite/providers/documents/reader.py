"""A file's text, whatever its type."""

import re
from typing import NamedTuple

from recite.providers.documents.errors import Unreadable
from recite.providers.documents.formats import UNSUPPORTED, file_type, is_called_text
from recite.providers.documents.limits import check_length

# A log that was copied from a terminal has its colours, which would run into the words.
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")


class Reading(NamedTuple):
    text: str
    """It has Unix line ends, and any store accepts it: it has no NUL and no lone surrogate."""
    guessed_encoding: str | None = None


def read_file(data: bytes, filename: str, content_type: str | None) -> Reading:
    """Raises `Unreadable`."""
    kind = file_type(filename, content_type)
    if kind is None:
        raise Unreadable("unsupported", UNSUPPORTED)
    text, guessed_encoding = _extract(kind, data, content_type) if data else Reading("")
    text = _clean(text)
    if not text.strip():
        raise Unreadable("empty", "The file is empty: it holds no text.")
    check_length(len(text))
    return Reading(text, guessed_encoding)


def _extract(kind: str, data: bytes, content_type: str | None) -> Reading:
    # Imported on use, because only the worker has the documents layer and most of its jobs read no file.
    if kind == "pdf":
        from recite.providers.documents.pdf import read_pdf

        return Reading(read_pdf(data))
    if kind == "docx":
        from recite.providers.documents.docx import read_docx

        return Reading(read_docx(data))
    from recite.providers.documents.decoding import decode
    from recite.providers.documents.html import read_html

    text, guessed_encoding = decode(data, content_type, is_html=kind == "html")
    if kind == "html":
        text = read_html(text) if text.strip() else text
    elif kind in ("csv", "json"):
        text = _records(kind, text, content_type)
    else:
        text = _COLOUR.sub("", text)
    return Reading(text, guessed_encoding)


def _records(kind: str, text: str, content_type: str | None) -> str:
    from recite.providers.documents.delimited import read_delimited
    from recite.providers.documents.json_text import read_json

    # Parsed, records take many times their length in memory.
    check_length(len(text))
    try:
        return (read_delimited if kind == "csv" else read_json)(_clean(text))
    except Unreadable:
        if is_called_text(content_type):
            return text
        raise


def _clean(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    # A PDF font can map glyphs to halves of a surrogate pair. This joins the pairs and replaces the strays.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
