"""What people add to a PDF page: filled fields, typed text, notes and strike-outs."""

from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw as pdfium

from recite.providers.documents.fields import named_value
from recite.providers.documents.notation import tick
from recite.providers.documents.pdf_glyphs import Glyph, string_from

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
# A pop-up repeats its parent's note, and a link's text is a description.
_SILENT = (pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_LINK)
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)


def apply_annotations(page: Any, form: Any, glyphs: list[Glyph]) -> str:
    """Writes each addition into the glyph that follows it on the page. Returns those above all of the text."""
    drawn = [glyph for glyph in glyphs if glyph.is_drawn]
    added: list[tuple[bool, float, float, int, str]] = []
    for annotation in _annotations(page):
        kind, box = pdfium.FPDFAnnot_GetSubtype(annotation), pdfium.FS_RECTF()
        pdfium.FPDFAnnot_GetRect(annotation, box)
        left, (bottom, top) = min(box.left, box.right), sorted((box.bottom, box.top))
        if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            _strike(annotation, box, glyphs)
        beside = [glyph for glyph in drawn if bottom <= glyph.y + 0.3 * glyph.size <= top]
        text = _field(form, annotation, bool(beside)) if kind == pdfium.FPDF_ANNOT_WIDGET else _note(annotation, kind)
        if text:
            is_inline = bool(beside) and kind in (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT)
            place = _place_in_line(beside, left) if is_inline else _place_below(glyphs, bottom)
            added.append((is_inline, 0 if is_inline else -round(top), left, place, text))
    heading = ""
    for is_inline, _, _, place, text in sorted(added, reverse=True):
        if place < 0:
            heading = f"{text}\n{heading}"
        elif is_inline:
            glyphs[place].text = f" {text} {glyphs[place].text}"
        else:
            glyphs[place].lines_after = f"\n{text}\n{glyphs[place].lines_after}"
    return heading


def _annotations(page: Any) -> Iterator[Any]:
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if annotation := pdfium.FPDFPage_GetAnnot(page, number):
            is_seen = not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN
            if is_seen and pdfium.FPDFAnnot_GetSubtype(annotation) not in _SILENT:
                yield annotation
            pdfium.FPDFPage_CloseAnnot(annotation)


def _place_in_line(line: list[Glyph], left: float) -> int:
    """After the nearest word on the left, or else before the line."""
    before = max((glyph for glyph in line if glyph.x < left), key=lambda glyph: (glyph.x, glyph.y), default=None)
    if before is None:
        return min(line, key=lambda glyph: (-round(glyph.y), glyph.x)).index
    place, letters = before.index + 1, {glyph.index for glyph in line if glyph.text.isalnum()}
    while before.text.isalnum() and place in letters:
        place += 1
    return place


def _place_below(glyphs: list[Glyph], bottom: float) -> int:
    """At the end of the nearest line that is not lower, or -1 above them all."""
    above = (glyph for glyph in glyphs if glyph.is_drawn and glyph.y >= bottom)
    nearest = min(above, key=lambda glyph: (round(glyph.y), -glyph.index), default=None)
    if nearest is None:
        return -1
    return nearest.index if glyphs[nearest.index + 1].is_drawn else nearest.index + 1


def _strike(annotation: Any, box: Any, glyphs: list[Glyph]) -> None:
    areas, quad = [], pdfium.FS_QUADPOINTSF()
    for number in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, number, quad)
        areas.append(((quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)))
    for xs, ys in areas or [((box.left, box.right) * 2, (box.bottom, box.top) * 2)]:
        left, right, bottom, top = min(xs), max(xs), min(ys), max(ys)
        for glyph in glyphs:
            x, y = glyph.x + 0.12 * glyph.size, glyph.y + 0.3 * glyph.size
            if glyph.is_drawn and left <= x <= right and bottom <= y <= top:
                glyph.text = ""


def _note(annotation: Any, kind: int) -> str:
    text = string_from(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
    return text if not text or kind == pdfium.FPDF_ANNOT_FREETEXT else f"[note: {text}]"


def _field(form: Any, widget: Any, has_text_beside: bool) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget)
    label = string_from(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, widget)
    label = label or string_from(pdfium.FPDFAnnot_GetFormFieldName, form, widget).rpartition(".")[2]
    if kind in _TICKED:
        # PDFium overlooks a tick whose state has no picture of that name, as LibreOffice writes it.
        state = string_from(pdfium.FPDFAnnot_GetStringValue, widget, b"AS")
        sign = tick(state != "Off" if state else bool(pdfium.FPDFAnnot_IsChecked(form, widget)))
        if kind == pdfium.FPDF_FORMFIELD_RADIOBUTTON:
            label = f"{label}: {string_from(pdfium.FPDFAnnot_GetFormFieldExportValue, form, widget)}"
        return sign if has_text_beside else f"{sign} {label}"
    is_password = pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
    if kind in _CHOSEN:
        numbers = range(pdfium.FPDFAnnot_GetOptionCount(form, widget))
        chosen = (number for number in numbers if pdfium.FPDFAnnot_IsOptionSelected(form, widget, number))
        value = ", ".join(string_from(pdfium.FPDFAnnot_GetOptionLabel, form, widget, number) for number in chosen)
        value = value or string_from(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)
    elif kind != pdfium.FPDF_FORMFIELD_TEXTFIELD or is_password:
        return ""
    else:
        value = string_from(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)
    return value and f"[{named_value(label, value)}]"
