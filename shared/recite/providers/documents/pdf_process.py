"""The process that `read_pdf` starts. A PDF comes on standard input, and its text or a refusal goes out as JSON."""

import json
import os
import resource
import sys
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw as pdfium

from recite.providers.documents.errors import Unreadable
from recite.providers.documents.hyphens import rejoin
from recite.providers.documents.limits import join_within_limit
from recite.providers.documents.pdf_annotations import apply_annotations
from recite.providers.documents.pdf_glyphs import read_glyphs
from recite.providers.documents.pdf_tags import apply_tags

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
# PDFium keeps a pointer to this for as long as a form is open.
_FORM_CALLBACKS = pdfium.FPDF_FORMFILLINFO(version=2)


def _read(data: bytes) -> str:
    try:
        document = pypdfium2.PdfDocument(data, autoclose=False)
        if document.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
            raise Unreadable("unsupported", "The PDF is a dynamic XFA form, which is unsupported. Print it to a PDF.")
        # A blank line ends each page, even one without text, and nothing else. Citations count pages by them.
        text = join_within_limit((page + "\n\n" for page in _pages(document)), "")
        return rejoin(text.rstrip("\n").translate(_LIGATURES))
    except pypdfium2.PdfiumError as error:
        # A PDF that only restricts printing or editing opens with no password.
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted", "The PDF is encrypted. Save a copy without a password.") from None
        raise Unreadable("damaged", "The file is damaged, or is not a PDF.") from None
    except MemoryError:
        raise Unreadable("too_large", "The PDF is too large: a part of it unpacks beyond the limit.") from None


def _pages(document: Any) -> Iterator[str]:
    # Opened even without a list of fields, which merging PDFs often loses while the fields stay on their pages.
    form = pdfium.FPDFDOC_InitFormFillEnvironment(document, _FORM_CALLBACKS)
    has_text = has_images = False
    for page in document:
        pdfium.FORM_OnAfterLoadPage(page, form)
        glyphs = read_glyphs(page.get_textpage())
        has_text = has_text or any(glyph.text.strip() for glyph in glyphs)
        has_images = has_images or (not has_text and any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])))
        heading = apply_annotations(page, form, glyphs)
        apply_tags(page, glyphs)
        pdfium.FORM_OnBeforeClosePage(page, form)
        page.close()
        lines = (heading + "".join(glyph.text + glyph.lines_after for glyph in glyphs)).split("\n")
        yield "\n".join(filter(None, (" ".join(line.replace("\0", "").split()) for line in lines)))
    pdfium.FPDFDOC_ExitFormFillEnvironment(form)
    if has_images and not has_text:
        raise Unreadable("scanned", "The PDF is scanned: it has images and no text layer. Run OCR on it first.")


def _limit(memory: int, seconds: int) -> None:
    # The limit on time ends this process even if the one that waits for it is gone.
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds + 1}
    if sys.platform == "linux":
        limits[resource.RLIMIT_AS] = memory
    for kind, limit in limits.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard), hard))


def main() -> None:
    _limit(*map(int, sys.argv[1:]))
    try:
        reply = {"text": _read(sys.stdin.buffer.read())}
    except Unreadable as refusal:
        reply = {"code": refusal.code, "message": refusal.message}
    print(json.dumps(reply), flush=True)
    # After a refusal a form is still open, and closing its document at exit would crash.
    os._exit(0)


if __name__ == "__main__":
    main()
