"""The text that a reader of an HTML page sees."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from lxml import etree

from recite.providers.documents import css
from recite.providers.documents.equations import MATHML_STRUCTURES, mathml_formula
from recite.providers.documents.errors import Unreadable
from recite.providers.documents.grid import Grid
from recite.providers.documents.layout import Layout
from recite.providers.documents.limits import check_depth, check_markup
from recite.providers.documents.notation import Shift, integer, numeral, picture, tick
from recite.providers.documents.symbols import in_font

_UNSEEN = re.compile(
    r"script|style|template|noscript|noembed|noframes|iframe|svg|canvas|audio|video|datalist|rp"
    r"|del|s|strike|annotation(?:-xml)?|mphantom"
)
_BLOCK = re.compile(
    r"address|article|aside|blockquote|body|br|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure"
    r"|footer|form|h[1-6r]|header|legend|li|main|menu|nav|[ou]l|option|p|pre|section|summary|t[dhr]|textarea|title"
)
_SHIFTS: dict[str, Shift] = {"sup": "^", "sub": "_"}
_SOFT_HYPHEN = "\u00ad"
_LAST_ROW = 65_534
_FREE_ELEMENTS = 100_000

Attributes = Mapping[str, str]
Ending = Callable[[], object]


def read_html(markup: str) -> str:
    # A target gets events and no tree is built, so memory follows the text and not the number of tags.
    parser = etree.HTMLParser(target=_Page(), encoding="utf-8", huge_tree=True)
    text: str = etree.fromstring(markup.encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        raise Unreadable("damaged", "The HTML is damaged: it cannot be parsed to its end.")
    return text


@dataclass
class _Numbers:
    style: str
    next: int
    step: int
    waiting: list[str] | None
    """The items of a list that counts down from its own length."""


@dataclass(frozen=True, slots=True)
class _Scope:
    """What an element hands down to those inside it."""

    shift: Shift = ""
    font: str = ""
    keeps_spaces: bool = False
    in_page_link: bool = False
    grid: Grid | None = None
    numbers: _Numbers | None = None
    options: list[tuple[bool, str]] | None = None


@dataclass(slots=True)
class _Element:
    scope: _Scope
    endings: list[Ending] = field(default_factory=list)
    """Run last to first when the element closes."""
    terms: list[str] | None = None
    """The children of a formula."""


class _Page:
    def __init__(self) -> None:
        self._layout = Layout()
        self._open = [_Element(_Scope())]
        self._hidden_depth = 0
        self._classes = css.Classes()
        self._sheet: list[str] | None = None
        self._elements = self._characters = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        style = self._classes.style_of(attributes) if attributes and not self._hidden_depth else ""
        if self._hidden_depth or _is_hidden(tag, attributes, style):
            if not self._hidden_depth and tag in ("td", "th", "li") and css.strikes(style):
                # Its words are withdrawn, but it still takes a column or a number.
                self.start(tag, {name: attributes[name] for name in attributes if name not in ("style", "class")})
                self.end(tag)
            self._hidden_depth += 1
            self._sheet = [] if tag == "style" else None
            return
        check_depth(len(self._open))
        self._elements += 1
        if attributes:
            self._characters += len(attributes.get("alt", "")) + len(attributes.get("value", ""))
        check_markup(self._elements, self._characters, _FREE_ELEMENTS)
        parent = self._open[-1]
        self._open.append(_Element(parent.scope))
        if parent.terms is not None:
            self._collect(parent.terms.append)
        if _BLOCK.fullmatch(tag):
            self._layout.break_line()
            self._at_end(self._layout.break_line)
        self._start_styled(tag, attributes, style)
        if tag in MATHML_STRUCTURES:
            self._start_formula(tag)
        elif tag in ("ol", "ul", "menu"):
            self._start_list(tag == "ol" and not css.is_unnumbered(style), attributes)
        elif handler := _HANDLERS.get(tag):
            handler(self, attributes)

    def end(self, tag: str) -> None:
        if self._hidden_depth:
            self._hidden_depth -= 1
            if self._sheet:
                self._classes.learn("".join(self._sheet))
            self._sheet = None
        elif len(self._open) > 1:
            for ending in reversed(self._open.pop().endings):
                ending()

    def data(self, text: str) -> None:
        if self._sheet is not None:
            self._sheet.append(text)
        elif not self._hidden_depth:
            self._characters += len(text.strip())
            scope = self._scope
            write = self._layout.write if scope.keeps_spaces else self._layout.flow
            shown = in_font(text.replace(_SOFT_HYPHEN, ""), scope.font)
            write(shown, "note" if scope.shift == "^" and scope.in_page_link else scope.shift)

    def close(self) -> str:
        return self._layout.text()

    @property
    def _scope(self) -> _Scope:
        return self._open[-1].scope

    def _hand_down(self, scope: _Scope) -> None:
        self._open[-1].scope = scope

    def _at_end(self, ending: Ending) -> None:
        self._open[-1].endings.append(ending)

    def _collect(self, receive: Callable[[str], object]) -> None:
        """The element's text goes to `receive` and not to the page."""
        self._layout.begin()
        self._at_end(lambda: receive(self._layout.take()))

    def _start_styled(self, tag: str, attributes: Attributes, style: str) -> None:
        if shift := _SHIFTS.get(tag) or (style and tag not in ("td", "th", "tr") and css.shift_of(style)):
            self._hand_down(replace(self._scope, shift=shift))
        if font := attributes.get("face") or (style and css.font_of(style)):
            self._hand_down(replace(self._scope, font=font))

    def _start_pre(self, _: Attributes) -> None:
        self._hand_down(replace(self._scope, keeps_spaces=True))

    def _start_link(self, attributes: Attributes) -> None:
        """A raised link within the page is the mark of a footnote."""
        if attributes.get("href", "").startswith("#"):
            self._hand_down(replace(self._scope, in_page_link=True))

    def _start_reading(self, _: Attributes) -> None:
        self._collect(lambda text: self._layout.write(text and f"({text})"))

    def _start_image(self, attributes: Attributes) -> None:
        self._layout.write_apart(picture(attributes.get("alt", "")))

    def _start_formula(self, tag: str) -> None:
        terms = self._open[-1].terms = list[str]()
        write = self._layout.write_apart if tag in ("mfrac", "mroot", "msqrt") else self._layout.write
        self._at_end(lambda: write(mathml_formula(tag, terms)))

    def _start_table(self, _: Attributes) -> None:
        grid = Grid(self._layout)
        self._hand_down(replace(self._scope, grid=grid))
        self._layout.break_line()
        self._at_end(self._layout.break_line)
        self._at_end(grid.end_row)

    def _start_rows(self, _: Attributes) -> None:
        if grid := self._scope.grid:
            self._at_end(grid.end_group)

    def _start_row(self, _: Attributes) -> None:
        if not self._scope.grid:
            self._start_table({})
        elif self._scope.grid.has_cells:
            self._scope.grid.end_row()
        if grid := self._scope.grid:
            self._at_end(grid.end_row)

    def _start_cell(self, attributes: Attributes) -> None:
        if grid := self._scope.grid:
            columns, rows = integer(attributes.get("colspan"), 1), integer(attributes.get("rowspan"), 1)
            self._collect(partial(grid.add, columns=columns, rows=rows or _LAST_ROW))

    def _start_list(self, is_numbered: bool, attributes: Attributes) -> None:
        numbers = None
        if is_numbered:
            step = -1 if "reversed" in attributes else 1
            waiting: list[str] | None = [] if step < 0 and "start" not in attributes else None
            numbers = _Numbers(attributes.get("type", "1"), integer(attributes.get("start"), 1), step, waiting)
            self._at_end(partial(self._count_down, numbers))
        self._hand_down(replace(self._scope, numbers=numbers))

    def _count_down(self, numbers: _Numbers) -> None:
        items = numbers.waiting or []
        for position, text in enumerate(items):
            self._layout.start_item(f"{numeral(len(items) - position, numbers.style)}.")
            self._layout.write(text)
            self._layout.end_item()

    def _start_item(self, attributes: Attributes) -> None:
        numbers = self._scope.numbers
        if numbers and numbers.waiting is not None:
            self._collect(numbers.waiting.append)
        elif numbers:
            number = integer(attributes.get("value"), numbers.next)
            numbers.next = number + numbers.step
            self._layout.start_item(f"{numeral(number, attributes.get('type', numbers.style))}.")
            self._at_end(self._layout.end_item)

    def _start_input(self, attributes: Attributes) -> None:
        kind = attributes.get("type", "").lower()
        if kind in ("checkbox", "radio"):
            self._layout.write_apart(tick("checked" in attributes))
        elif kind == "image":
            self._start_image(attributes)
        elif kind not in ("hidden", "password", "file"):
            self._layout.write_apart(" ".join(attributes.get("value", "").split()))

    def _start_select(self, attributes: Attributes) -> None:
        options: list[tuple[bool, str]] = []
        self._hand_down(replace(self._scope, options=options))

        def show(_: str) -> None:
            chosen = [text for is_selected, text in options if is_selected]
            if "multiple" not in attributes:
                # A closed menu shows its first option until another is chosen.
                chosen = chosen[-1:] or [text for _, text in options[:1]]
            self._layout.write_apart(", ".join(chosen))

        self._collect(show)

    def _start_option(self, attributes: Attributes) -> None:
        if (options := self._scope.options) is not None:
            self._collect(lambda text: options.append(("selected" in attributes, attributes.get("label") or text)))


_HANDLERS: dict[str, Callable[[_Page, Attributes], None]] = {
    "a": _Page._start_link,
    "img": _Page._start_image,
    "input": _Page._start_input,
    "li": _Page._start_item,
    "option": _Page._start_option,
    "pre": _Page._start_pre,
    "rt": _Page._start_reading,
    "select": _Page._start_select,
    "table": _Page._start_table,
    "tr": _Page._start_row,
    **dict.fromkeys(("td", "th"), _Page._start_cell),
    **dict.fromkeys(("thead", "tbody", "tfoot"), _Page._start_rows),
}


def _is_hidden(tag: str, attributes: Attributes, style: str) -> bool:
    return bool(
        _UNSEEN.fullmatch(tag)
        # "until-found" marks a folded section, which the reader can open.
        or attributes.get("hidden", "until-found") != "until-found"
        or (style and (css.hides(style) or css.strikes(style)))
    )
