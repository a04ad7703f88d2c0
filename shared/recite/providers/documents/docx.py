"""The text of a Word document: its body in order, then its footnotes and endnotes."""

import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from recite.providers.documents.errors import Unreadable
from recite.providers.documents.limits import check_expansion, join_within_limit
from recite.providers.documents.word_styles import Numbering, Styles
from recite.providers.documents.word_survey import Survey, count_elements
from recite.providers.documents.word_text import Context, Part

# Office wraps an encrypted document in the container of its old formats.
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
# Word Online names the body document2.xml.
_BODIES = ("word/document.xml", "word/document2.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_STYLES, _NUMBERING = "word/styles.xml", "word/numbering.xml"
# These two are held as trees, at up to thirty times their size.
MAX_TREE_BYTES, MAX_TREE_ELEMENTS, MAX_DEFINITIONS = 10_000_000, 400_000, 50_000
_TOO_MANY_STYLES = "The document is too large: it defines too many styles or lists. Copy its text into a new one."


def read_docx(data: bytes) -> str:
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable("encrypted", "The document is encrypted. Save a copy without a password.")
        raise Unreadable("unsupported", "The file is in an old Office format, which is unsupported. Save it as DOCX.")
    try:
        with ZipFile(BytesIO(data)) as archive:
            names = _text_parts(archive)
            survey = Survey()
            for name in names:
                survey.read(_chunks(archive, name))
            context = Context(Styles(_tree(archive, _STYLES)), Numbering(_tree(archive, _NUMBERING)))
            return join_within_limit((_read_part(archive, name, context) for name in names), "\n\n")
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, etree.XMLSyntaxError):
        raise Unreadable("damaged", "The file is damaged, or is not a DOCX document.") from None


def _text_parts(archive: ZipFile) -> list[str]:
    names = [name for name in _BODIES + _NOTES if name in archive.namelist()]
    if not set(names) & set(_BODIES):
        raise Unreadable("unsupported", "The file is an unsupported kind of archive: it holds no Word document.")
    parts = [archive.getinfo(name) for name in (*names, _STYLES, _NUMBERING) if name in archive.namelist()]
    if any(part.flag_bits & 1 for part in parts):
        raise Unreadable("encrypted", "The document is an encrypted archive. Save a copy without a password.")
    # With these methods zipfile unpacks no more than the size that a part declares.
    if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
        raise BadZipFile
    check_expansion(sum(part.file_size for part in parts))
    return names


def _read_part(archive: ZipFile, name: str, context: Context) -> str:
    parser = etree.XMLParser(target=Part(context), resolve_entities=False)
    for chunk in _chunks(archive, name):
        parser.feed(chunk)
    text: str = parser.close()
    return text


def _chunks(archive: ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as part:
        while chunk := part.read(1 << 16):
            yield chunk


def _tree(archive: ZipFile, name: str) -> Any:
    if name not in archive.namelist():
        return etree.Element("missing")
    if archive.getinfo(name).file_size > MAX_TREE_BYTES:
        raise Unreadable(
            "too_large", f"The document is too large: its styles or lists unpack to over {MAX_TREE_BYTES // 10**6} MB."
        )
    if sum(map(count_elements, _chunks(archive, name))) > MAX_TREE_ELEMENTS:
        raise Unreadable("too_large", _TOO_MANY_STYLES)
    with archive.open(name) as part:
        tree = etree.parse(part, etree.XMLParser(resolve_entities=False))
    if tree.docinfo.doctype:
        raise ValueError("The format forbids a DTD.")
    if len(tree.getroot()) > MAX_DEFINITIONS:
        raise Unreadable("too_large", _TOO_MANY_STYLES)
    return tree.getroot()
