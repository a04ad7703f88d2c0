"""What only a tagged PDF knows: the cells of its tables, and the descriptions of its pictures."""

import ctypes
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pypdfium2 import raw as pdfium

from recite.providers.documents.grid import Grid
from recite.providers.documents.hyphens import rejoin
from recite.providers.documents.layout import Layout
from recite.providers.documents.notation import picture
from recite.providers.documents.pdf_glyphs import Glyph, string_from

# Tags can refer to each other in a circle.
_DEEPEST = 100


def apply_tags(page: Any, glyphs: list[Glyph]) -> None:
    """Writes each table into the first of its glyphs and blanks the rest."""
    if tree := pdfium.FPDF_StructTree_GetForPage(page):
        tagged = _TaggedPage(glyphs)
        for number in range(pdfium.FPDF_StructTree_CountChildren(tree)):
            tagged.visit(pdfium.FPDF_StructTree_GetChildAtIndex(tree, number))
        pdfium.FPDF_StructTree_Close(tree)


class _TaggedPage:
    def __init__(self, glyphs: list[Glyph]) -> None:
        self._content: dict[int, list[Glyph]] = defaultdict(list)
        self._latest = glyphs[0]
        self._is_started = False
        self._open_cells = 0
        owner = -1
        for glyph in glyphs:
            owner = glyph.content_id if glyph.is_drawn else owner
            self._content[owner].append(glyph)

    def visit(self, element: Any, depth: int = 0) -> list[Glyph]:
        """The glyphs within the element. Those of a table are already rewritten."""
        if not element or depth > _DEEPEST:
            return []
        kind = _kind(element)
        if kind == "Table":
            return self._table(element, depth)
        glyphs: list[Glyph] = []
        for number, child in enumerate(_children(element)):
            content_id = pdfium.FPDF_StructElement_GetChildMarkedContentID(element, number)
            own = self._content.pop(content_id, []) if content_id >= 0 else []
            self._latest, self._is_started = (own[-1], True) if own else (self._latest, self._is_started)
            glyphs += own or self.visit(child, depth + 1)
        if kind == "Figure" and (shown := picture(string_from(pdfium.FPDF_StructElement_GetAltText, element))):
            if self._open_cells:
                glyphs.append(replace(self._latest, text=f" {shown} ", index=sys.maxsize))
            elif self._is_started:
                self._latest.lines_after += f"\n{shown}\n"
            else:
                self._latest.text = f"{shown}\n{self._latest.text}"
        return glyphs

    def _table(self, table: Any, depth: int) -> list[Glyph]:
        layout = Layout()
        grid, glyphs = Grid(layout), list[Glyph]()
        for row in _rows(table):
            if _kind(row) != "TR":
                self.visit(row, depth + 1)
                continue
            # PDFium leaves out an element with nothing on this page, so an empty cell comes as a null.
            for cell in _children(row):
                self._open_cells += 1
                own = self.visit(cell, depth + 1)
                self._open_cells -= 1
                text = rejoin("".join(glyph.text for glyph in own)).strip()
                grid.add(text, _span(cell, b"ColSpan"), _span(cell, b"RowSpan"))
                glyphs += own
            grid.end_row()
        for glyph in glyphs:
            glyph.text = ""
        first = min(glyphs, key=lambda glyph: glyph.index, default=None)
        if first and (first.index < sys.maxsize or self._open_cells):
            first.text = f"\n{layout.text()}\n"
        elif first:
            # The table holds only pictures, whose glyphs are not on the page.
            self._latest.lines_after += f"\n{layout.text()}\n"
        return glyphs


def _kind(element: Any) -> str:
    return string_from(pdfium.FPDF_StructElement_GetType, element)


def _children(element: Any) -> Iterator[Any]:
    for number in range(pdfium.FPDF_StructElement_CountChildren(element)):
        yield pdfium.FPDF_StructElement_GetChildAtIndex(element, number)


def _rows(table: Any) -> Iterator[Any]:
    for child in filter(None, _children(table)):
        yield from filter(None, _children(child)) if _kind(child) in ("THead", "TBody", "TFoot") else [child]


def _span(cell: Any, name: bytes) -> int:
    number = ctypes.c_float()
    for position in range(pdfium.FPDF_StructElement_GetAttributeCount(cell) if cell else 0):
        attributes = pdfium.FPDF_StructElement_GetAttributeAtIndex(cell, position)
        value = pdfium.FPDF_StructElement_Attr_GetValue(attributes, name)
        if value and pdfium.FPDF_StructElement_Attr_GetNumberValue(value, number):
            return int(min(max(number.value, 1), 1000))
    return 1
