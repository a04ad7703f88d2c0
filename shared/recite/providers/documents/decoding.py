"""Bytes to text, in the encoding that the file declares or else in the likeliest one."""

from typing import NamedTuple

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

from recite.providers.documents.errors import Unreadable

_ADVICE = "Save it as UTF-8, or name its encoding in the content type, as in 'text/plain; charset=windows-1252'."
_SAMPLE_BYTES = 200_000


class Decoded(NamedTuple):
    text: str
    guessed_encoding: str | None = None


def decode(data: bytes, content_type: str | None, *, is_html: bool) -> Decoded:
    """A byte-order mark decides, then the content type, then a meta tag, as in a browser. UTF-8 comes next."""
    # w3lib reads no quoted charset.
    declared = read_bom(data)[0] or http_content_type_encoding((content_type or "").replace('"', ""))
    declared = declared or (_meta_encoding(data) if is_html else None)
    guessed = None if declared or b"\0" in data else _guess(data)
    encoding = declared or guessed or "utf-8"
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError):
        raise Unreadable("wrong_encoding", f"The file is not valid {encoding.upper()} text. {_ADVICE}") from None
    if "\0" in text:
        raise Unreadable(
            "wrong_encoding", f"The file holds NUL bytes: it is binary, or UTF-16 with no byte-order mark. {_ADVICE}"
        )
    return Decoded(text.removeprefix("\ufeff"), guessed)


def _meta_encoding(data: bytes) -> str | None:
    encoding = html_body_declared_encoding(data)
    # A tag that was legible as ASCII is not in UTF-16, whatever it says.
    return None if encoding and encoding.startswith(("utf-16", "utf-32")) else encoding


def _guess(data: bytes) -> str | None:
    """None for UTF-8, whole or damaged: any other encoding would garble all of it for the sake of a few bytes."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        # The first accent of a long table can come late.
        start = data.rfind(b"\n", 0, max(error.start - _SAMPLE_BYTES // 2, 0)) + 1
        sample = data[max(start, error.start - _SAMPLE_BYTES) : error.start + _SAMPLE_BYTES]
    else:
        return None
    as_utf8 = sample.decode(errors="replace")
    if sum(not character.isascii() for character in as_utf8) >= 2 * as_utf8.count("\ufffd"):
        return None
    # Slow to import, and few files need it.
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, max_bytes=len(sample), prefer_superset=True)["encoding"]
    return found and found.lower()
