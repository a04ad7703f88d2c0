"""A file gives the same text however it was saved, or a refusal with the cause."""

import pytest

from recite.providers.documents.errors import Unreadable
from tests.documents import docx, pdf
from tests.providers.reading import read_document

LINES = ["Café Zoë", "It costs 5 €."]
TEXT = "\n".join(LINES)
HTML = "<script>x()</script><h1>Café Zoë</h1>\r\n<p hidden>no</p><p>It <b>costs</b> 5 €.</p>"
READABLE = {
    "clean.txt": (TEXT.encode(), None),
    "windows.md": (TEXT.replace("\n", "\r\n").encode("utf-8-sig"), None),
    "utf16.TXT": (TEXT.encode("utf-16"), None),
    "declared": (TEXT.encode("cp1252"), 'text/plain; charset="windows-1252"'),
    "notepad.txt": (TEXT.replace("\n", "\r\n").encode("cp1252"), None),
    "undeclared.html": (HTML.encode("cp1252"), None),
    "clean.html": (HTML.encode(), None),
    "marked.html": (HTML.encode("utf-16"), None),
    "meta.html": (f'<meta charset="windows-1252">{HTML}'.encode("cp1252"), None),
    "clean.pdf": (pdf([LINES]), "text/plain"),
    "restricted.pdf": (pdf([LINES], password=""), None),
    "clean.docx": (docx(LINES), None),
}
REFUSED = {
    "encrypted.pdf": pdf([LINES], password="secret"),
    "encrypted.docx": bytes.fromhex("d0cf11e0a1b11ae1") + "EncryptedPackage".encode("utf-16-le"),
    "scanned.pdf": pdf([[]]),
    "empty.txt": b"",
    "empty.md": b"\xef\xbb\xbf\r\n",
    "empty.html": b"<!-- nothing -->",
    "empty.csv": b",,\r\n",
    "empty.pdf": pdf([[" "]]),
    "empty.docx": docx([]),
    "unsupported.png": b"\x89PNG",
    "damaged.pdf": pdf([LINES])[:200],
    "damaged.docx": docx(LINES)[:100],
    "wrong_encoding.txt": TEXT.encode()[:-2],
    "wrong_encoding.md": "plain".encode("utf-16-le"),
    "too_large.docx": docx(["a" * 5_000_001]),
}


@pytest.mark.parametrize("name", READABLE)
def test_every_way_of_saving_gives_the_same_text(name):
    data, content_type = READABLE[name]
    assert read_document(data, name, content_type) == TEXT


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_cause(name):
    with pytest.raises(Unreadable) as refusal:
        read_document(REFUSED[name], name, None)
    assert refusal.value.code == name.partition(".")[0]
