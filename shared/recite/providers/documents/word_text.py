"""The text of one part of a Word document, from the parser's events."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from recite.providers.documents.equations import OFFICE_ARGUMENTS, OFFICE_STRUCTURES, office_formula
from recite.providers.documents.grid import Grid
from recite.providers.documents.layout import Layout
from recite.providers.documents.limits import check_depth
from recite.providers.documents.notation import Shift, integer, picture, tick
from recite.providers.documents.symbols import in_font
from recite.providers.documents.word_styles import (
    Numbering,
    Properties,
    Styles,
    attribute,
    is_on,
    local,
    series,
    value_of,
)

# Tracked deletions, earlier formatting, and the second copy that Word keeps of each text box.
_UNSEEN = {"del", "moveFrom", "Fallback", "ctrlPr"}
_UNSEEN |= {f"{name}PrChange" for name in ("r", "p", "tc", "tr", "tbl", "sect")}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SHIFTS: dict[str, Shift] = {"superscript": "^", "subscript": "_"}
_NOTE_SERIES = {"footnote": "decimal", "endnote": "lowerRoman"}
_FORMATTING = {f"{name}Pr" for name in ("r", "p", "tc", "tr", "sdt", *OFFICE_STRUCTURES)} | {"ffData"}
_OWNERS = {"r", "p", "tbl", "tr", "tc", "sdt", "ruby", "rt", "fldChar", *_NOTE_SERIES}
# Drawings use some of these names too.
_MATH = OFFICE_STRUCTURES | OFFICE_ARGUMENTS
# What these hold is in a binary part. A reader should at least know that something is missing.
_UNREAD = {"control": "[unread control]", "OLEObject": "[unread object]"}
# Word allows 25. The bound keeps a crafted menu out of memory.
_MOST_ENTRIES = 1000


@dataclass
class Context:
    """What the parts of a document share."""

    styles: Styles
    numbering: Numbering
    marks: dict[str, dict[str, str]] = field(default_factory=lambda: {kind: {} for kind in _NOTE_SERIES})
    """The mark of each footnote and endnote by its id, counted in the order of their references."""
    dropped: set[tuple[str, str]] = field(default_factory=set)
    """The notes whose reference is deleted, struck out or hidden."""


@dataclass(slots=True)
class _Element:
    name: str
    depth: int
    properties: Properties = field(default_factory=dict)
    items: list[tuple[str, str]] = field(default_factory=list)
    """The arguments of a formula, or the entries of a menu."""


class Part:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._layout = Layout()
        self._depth = 0
        self._hidden_from = 0
        self._formatting_from = 0
        self._open = [_Element("", 0)]
        self._grids: list[Grid] = []
        self._paragraph_style: Properties = {}
        self._baseline: int | None = None
        self._in_text = False
        self._note_mark = ""
        self._ends_in_space = False
        self._skips_space = False

    def doctype(self, *_: str | None) -> None:
        raise ValueError("The format forbids a DTD.")

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name, owner = local(tag), self._open[-1]
        self._depth += 1
        check_depth(self._depth)
        if self._hidden_from:
            self._drop_note(name, attributes)
        elif name in _UNSEEN or (name == "sdtContent" and is_on(owner.properties, "showingPlcHdr")):
            self._hidden_from = self._depth
            if self._formatting_from and name in ("del", "moveFrom"):
                owner.properties["deleted"] = ""
        elif self._formatting_from:
            owner.properties[name] = value_of(name, attributes)
            if name == "listEntry" and len(owner.items) < _MOST_ENTRIES:
                owner.items.append((name, owner.properties[name]))
        elif name in _FORMATTING:
            # Formatting is gathered afresh, and merged with what styles give when it ends.
            self._formatting_from, owner.properties = self._depth, {}
        elif name in _OWNERS or (name in _MATH and tag.endswith(f"/math}}{name}")):
            self._open_element(name, attributes)
        else:
            self._start_content(name, attributes)

    def end(self, tag: str) -> None:
        self._in_text = False
        if self._hidden_from == self._depth:
            self._hidden_from = 0
        elif self._formatting_from == self._depth:
            self._formatting_from = 0
            self._end_formatting(local(tag), self._open[-1])
        elif self._open[-1].depth == self._depth:
            self._close_element(self._open.pop())
        self._depth -= 1

    def data(self, text: str) -> None:
        if self._in_text:
            self._write(text)

    def close(self) -> str:
        return self._layout.text()

    def _run(self) -> Properties:
        return self._open[-1].properties if self._open[-1].name == "r" else {}

    def _is_withdrawn(self) -> bool:
        run = self._run()
        return is_on(run, "vanish") or is_on(run, "strike") or is_on(run, "dstrike")

    def _write(self, text: str, font: str | None = None) -> None:
        if self._is_withdrawn():
            # The spaces on both sides of a word that is left out make one.
            self._skips_space = self._ends_in_space
            return
        run, text = self._run(), text.removeprefix(" ") if self._skips_space else text
        self._layout.write(in_font(text, font or run.get("rFonts", "")), self._shift(run))
        self._skips_space, self._ends_in_space = False, text.endswith(" ")

    def _shift(self, run: Properties) -> Shift:
        """LibreOffice and PDF converters move an exponent by half-points. So can a whole line be moved."""
        if shift := _SHIFTS.get(run.get("vertAlign", "")):
            return shift
        position = integer(run.get("position"), 0)
        if self._baseline is not None and position and not self._ends_in_space:
            rise = position - self._baseline
            if rise >= 4 or (rise <= -2 and "sz" in run):
                return "^" if rise > 0 else "_"
        self._baseline = position
        return ""

    def _start_content(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == "t":
            self._in_text = True
        elif self._is_withdrawn():
            self._drop_note(name, attributes)
        elif name in _CHARACTERS:
            self._layout.write(_CHARACTERS[name])
        elif name in _UNREAD:
            self._layout.write_apart(_UNREAD[name])
        elif name == "sym":
            self._write(chr(int(attribute(attributes, "char") or "FFFD", 16) & 0xFFFF), attribute(attributes, "font"))
        elif name in ("docPr", "shape"):
            self._layout.write_apart(picture(attributes.get("descr") or attributes.get("alt", "")))
        elif name in ("footnoteRef", "endnoteRef"):
            self._layout.write(self._note_mark)
        elif name in ("footnoteReference", "endnoteReference"):
            kind, note = name.removesuffix("Reference"), attribute(attributes, "id") or ""
            # A mark of the author's own, such as *, follows as text and takes no number.
            if attribute(attributes, "customMarkFollows") not in ("1", "true", "on"):
                marks = self._context.marks[kind]
                self._layout.write(marks.setdefault(note, f"[{series(len(marks) + 1, _NOTE_SERIES[kind])}]"))

    def _drop_note(self, name: str, attributes: Mapping[str, str]) -> None:
        if name in ("footnoteReference", "endnoteReference"):
            self._context.dropped.add((name.removesuffix("Reference"), attribute(attributes, "id") or ""))

    def _open_element(self, name: str, attributes: Mapping[str, str]) -> None:
        element = _Element(name, self._depth)
        if name == "r":
            element.properties = self._paragraph_style
        elif name == "p":
            self._paragraph_style, self._baseline = {}, None
            self._layout.break_line()
        elif name == "tbl":
            self._grids.append(Grid(self._layout))
        elif name in ("tc", "rt") or name in OFFICE_ARGUMENTS:
            self._layout.begin()
        elif name in _NOTE_SERIES:
            note = attribute(attributes, "id") or ""
            self._note_mark = self._context.marks[name].get(note, "")
            if not self._note_mark and (name, note) in self._context.dropped:
                self._hidden_from = self._depth
                return
        self._open.append(element)

    def _end_formatting(self, name: str, owner: _Element) -> None:
        own, styles = owner.properties, self._context.styles
        if name == "rPr":
            owner.properties = self._paragraph_style | styles.get(own.get("rStyle")) | own
        elif name == "pPr":
            self._paragraph_style = styles.get(own.get("pStyle"))
            if "deleted" not in own and (marker := self._context.numbering.next_marker(self._paragraph_style | own)):
                self._layout.start_item(marker)
        elif name == "trPr" and self._grids and (skipped := integer(own.get("gridBefore"), 0)):
            self._grids[-1].add("", skipped)
        elif name == "ffData" and "checkBox" in own:
            self._layout.write_apart(tick(is_on(own, "checked" if "checked" in own else "default")))
        elif name == "ffData" and 0 <= (chosen := integer(own.get("result", own.get("default")), 0)) < len(owner.items):
            self._layout.write_apart(owner.items[chosen][1])

    def _close_element(self, element: _Element) -> None:
        name, parent = element.name, self._open[-1]
        if name == "p":
            self._layout.end_item()
        elif name == "tc":
            self._close_cell(self._layout.take(), element.properties)
        elif name == "tr" and self._grids:
            self._grids[-1].end_row()
        elif name == "tbl":
            self._grids.pop().end_row()
        elif name == "ruby":
            self._layout.write("".join(f"({reading})" for _, reading in element.items if reading))
        elif name == "rt" or name in OFFICE_ARGUMENTS:
            parent.items.append((name, self._layout.take()))
        elif name == "mr":
            parent.items.append((name, office_formula(name, element.items, element.properties)))
        elif name in OFFICE_STRUCTURES:
            write = self._layout.write_apart if name in ("f", "rad", "nary", "func") else self._layout.write
            write(office_formula(name, element.items, element.properties))

    def _close_cell(self, text: str, own: Properties) -> None:
        if not self._grids:
            raise ValueError("A cell lies outside any table.")
        grid, columns = self._grids[-1], integer(own.get("gridSpan"), 1)
        if own.get("vMerge", "restart") != "restart":
            grid.add_from_above(columns)
        elif own.get("hMerge", "restart") != "restart":
            grid.add_from_left()
        else:
            grid.add(text, columns)
