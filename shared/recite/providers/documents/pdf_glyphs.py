"""The characters of a PDF page in reading order. Only size and position tell that one is raised or lowered."""

import ctypes
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw as pdfium

from recite.providers.documents.notation import Shift, shifted
from recite.providers.documents.symbols import in_font

_SYMBOL_FONT = re.compile(r"(?:Open)?(Symbol|W(?:eb|ing)dings) ?([23]?)(?:MT)?(?:[-,]\w+)?")
_LONGEST_SHIFT = 20


@dataclass(slots=True)
class Glyph:
    text: str
    index: int
    x: float
    y: float
    size: float
    direction: tuple[float, float]
    content_id: int
    """What the document's tags call the content that it belongs to, or -1."""
    is_drawn: bool
    """False for spaces and line ends, many of which PDFium infers."""
    lines_after: str = ""
    """Additions that stand on their own, and so belong to no table cell."""


class _Style(NamedTuple):
    size: float
    direction: tuple[float, float]
    content_id: int
    symbol_font: str


_NO_STYLE = _Style(0, (1, 0), -1, "")


def read_glyphs(page: Any) -> list[Glyph]:
    """The last is a line end, so that even a blank page has a place for what is added to it."""
    glyphs = list(_glyphs(page.raw))
    glyphs.append(Glyph("\n", len(glyphs), 0, 0, *_NO_STYLE[:-1], is_drawn=False))
    runs = _runs(glyphs)
    shifts = _shifts(page, runs)
    for (before, its_shift), (after, next_shift) in pairwise(zip(runs, shifts, strict=True)):
        if (its_shift or next_shift) and abs(_offset(before[-1], after[0])[1]) < max(before[-1].size, after[0].size):
            # PDFium takes the step up or down for a new line.
            is_apart = _gap(page, before[-1], after[0]) > 0.15 * max(before[-1].size, after[0].size)
            for position, glyph in enumerate(glyphs[before[-1].index + 1 : after[0].index]):
                glyph.text = " " if is_apart and not position else ""
    for run, shift in zip(runs, shifts, strict=True):
        if shift:
            whole = glyphs[run[0].index : run[-1].index + 1]
            previous = "".join(glyph.text for glyph in glyphs[max(run[0].index - 3, 0) : run[0].index])
            text = shifted("".join(glyph.text for glyph in whole), shift, previous)
            for glyph in whole:
                glyph.text = text if glyph is whole[0] else ""
    return glyphs


def string_from(getter: Callable[..., int], *arguments: Any) -> str:
    """Each of PDFium's getters is asked twice: for the length in bytes, and then for UTF-16 that ends in NUL."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())


def _glyphs(page: Any) -> Iterator[Glyph]:
    x, y, known, style = ctypes.c_double(), ctypes.c_double(), b"", _NO_STYLE
    for index in range(pdfium.FPDFText_CountChars(page)):
        text = chr(min(pdfium.FPDFText_GetUnicode(page, index), 0x10FFFF))
        if text in " \t\r\n\xa0":
            yield Glyph("" if text == "\r" else text, index, 0, 0, *_NO_STYLE[:-1], is_drawn=False)
            continue
        pdfium.FPDFText_GetCharOrigin(page, index, x, y)
        # Calls into PDFium are slow, and the characters of one object share their style.
        drawn_by = pdfium.FPDFText_GetTextObject(page, index)
        if bytes(drawn_by) != known:
            known, style = bytes(drawn_by), _style(page, index, drawn_by)
        if text < " " or text == "\ufffe":
            # These stand for a hyphen with the line end after it, or else for a sign that the font does not name.
            text = "-\n" if pdfium.FPDFText_IsHyphen(page, index) else "\ufffd"
        elif style.symbol_font and (text.isalpha() if text.isascii() else text >= "\uf020"):
            text = in_font(text, style.symbol_font)
        yield Glyph(text, index, x.value, y.value, style.size, style.direction, style.content_id, is_drawn=True)


def _style(page: Any, index: int, drawn_by: Any) -> _Style:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(200)
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    pdfium.FPDFText_GetFontInfo(page, index, name, len(name), None)
    font = _SYMBOL_FONT.fullmatch(name.value.decode("latin-1").rpartition("+")[2])
    length = math.hypot(matrix.a, matrix.b) or 1
    return _Style(
        size=abs(pdfium.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d),
        direction=(matrix.a / length, matrix.b / length),
        content_id=pdfium.FPDFPageObj_GetMarkedContentID(drawn_by),
        symbol_font=f"{font[1]} {font[2]}".strip() if font else "",
    )


def _runs(glyphs: list[Glyph]) -> list[list[Glyph]]:
    """Stretches of one size on one baseline."""
    runs: list[list[Glyph]] = []
    for glyph in filter(lambda glyph: glyph.is_drawn, glyphs):
        last = runs[-1][-1] if runs else None
        if last and abs(glyph.size - last.size) + abs(_offset(last, glyph)[1]) <= 0.05 * last.size:
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
    return runs


def _shifts(page: Any, runs: list[list[Glyph]]) -> list[Shift]:
    shifts: list[Shift] = []
    base: Glyph | None = None
    for position, run in enumerate(runs):
        shift: Shift = ""
        if base and len(run) <= _LONGEST_SHIFT:
            shift = _shift(base, run[0], _gap(page, runs[position - 1][-1], run[0]))
        if not shift and len(run) <= 3 and position + 1 < len(runs):
            # A footnote starts with its mark, and an isotope with its mass.
            following = runs[position + 1][0]
            if run[0].size < 0.9 * following.size and _shift(following, run[0], _gap(page, run[-1], following)) == "^":
                shift = "^"
        shifts.append(shift)
        base = base if shift else run[-1]
    return shifts


def _shift(base: Glyph, glyph: Glyph, gap: float) -> Shift:
    """Lengths count in units of the base's size. The text beside a drop cap is far smaller than any exponent."""
    if not base.size:
        return ""
    scale, rise, gap = glyph.size / base.size, _offset(base, glyph)[1] / base.size, gap / base.size
    # The words that OCR finds differ in size and baseline, so only a clear step counts across a space.
    is_clear = scale < 0.8 and rise > 0.25
    if not 0.45 <= scale <= 1.02 or not -0.7 < gap < (0.5 if is_clear else 0.2):
        return ""
    least = 0.06 if scale < 0.9 else 0.18
    return "^" if max(least, 0.15) < rise < 0.75 else "_" if least < -rise < 0.5 else ""


def _offset(origin: Glyph, glyph: Glyph) -> tuple[float, float]:
    """Along the line and up from it, whichever way the text is turned."""
    (cosine, sine), x, y = origin.direction, glyph.x - origin.x, glyph.y - origin.y
    return x * cosine + y * sine, y * cosine - x * sine


def _gap(page: Any, before: Glyph, after: Glyph) -> float:
    left, bottom, right, top = page.get_charbox(before.index, loose=True)
    cosine, sine = before.direction
    width = max((x - before.x) * cosine + (y - before.y) * sine for x in (left, right) for y in (bottom, top))
    return float(_offset(before, after)[0] - width)
