"""What a Word document keeps apart from its text: the formatting of named styles, and the numbering of lists."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from recite.providers.documents.notation import integer, numeral

Properties = dict[str, str]
"""Each formatting element's local name, with its value."""

_SERIES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
_LEVELS = 9
# Styles can be based on each other in a circle.
_LONGEST_CHAIN = 20
_LONGEST_MARKER = 100
_READ = {"vertAlign", "strike", "dstrike", "vanish", "rFonts", "numId", "ilvl"}


def local(name: str) -> str:
    """Strict and transitional files differ only in their namespaces."""
    return name.rpartition("}")[2]


def attribute(attributes: Mapping[str, str], name: str) -> str | None:
    return next((value for key, value in attributes.items() if local(key) == name), None)


def value_of(name: str, attributes: Mapping[str, str]) -> str:
    return attribute(attributes, "ascii" if name == "rFonts" else "val") or ""


def is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "off") not in ("0", "false", "off")


def series(number: int, number_format: str) -> str:
    style = _SERIES.get(number_format, "1")
    if style in ("a", "A") and 0 < number <= 26 * 30:
        # After z, Word goes on with aa and bb.
        return numeral((number - 1) % 26 + 1, style) * ((number - 1) // 26 + 1)
    return numeral(number, style)


def _children(element: Any, path: str = "*") -> Properties:
    names = ((local(child.tag), child) for child in element.iterfind(path))
    return {name: value_of(name, child.attrib) for name, child in names}


class Styles:
    def __init__(self, root: Any) -> None:
        self._own: dict[str, Properties] = {}
        self._bases: dict[str, str] = {}
        self._resolved: dict[str, Properties] = {}
        for style in root.iterfind("{*}style"):
            name = attribute(style.attrib, "styleId") or ""
            found = _children(style, "{*}rPr/*") | _children(style, "{*}pPr/{*}numPr/*")
            self._own[name] = {key: value for key, value in found.items() if key in _READ}
            self._bases[name] = _children(style).get("basedOn", "")

    def get(self, name: str | None) -> Properties:
        if not name or name not in self._own:
            return {}
        if name not in self._resolved:
            chain = reversed(list(islice(self._chain(name), _LONGEST_CHAIN)))
            self._resolved[name] = {key: value for own in chain for key, value in own.items()}
        return self._resolved[name]

    def _chain(self, name: str) -> Iterator[Properties]:
        while name and name in self._own:
            yield self._own[name]
            name = self._bases[name]


class Numbering:
    """Word stores no list numbers, so they are counted again. Lists with one definition share their counters."""

    def __init__(self, root: Any) -> None:
        self._definitions: dict[str, dict[int, Properties]] = {}
        self._lists: dict[str, tuple[str, dict[int, Properties]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}
        by_style, links = {}, {}
        for definition in root.iterfind("{*}abstractNum"):
            name, own = attribute(definition.attrib, "abstractNumId") or "", _children(definition)
            self._definitions[name] = _levels(definition.iterfind("{*}lvl"))
            by_style[own.get("styleLink", "")], links[name] = name, own.get("numStyleLink")
        for numbered in root.iterfind("{*}num"):
            name, used = attribute(numbered.attrib, "numId") or "", _children(numbered).get("abstractNumId", "")
            used = by_style.get(link, used) if (link := links.get(used)) else used
            self._lists[name] = used, self._definitions.get(used, {}) | _levels(numbered.iterfind("*/{*}lvl"))
            for override in numbered.iterfind("{*}lvlOverride"):
                if start := _children(override).get("startOverride"):
                    self._restarts[name, integer(attribute(override.attrib, "ilvl"), 0)] = integer(start, 1)

    def next_marker(self, paragraph: Properties) -> str:
        """Counts the paragraph. A bullet has no marker."""
        name = paragraph.get("numId", "")
        if name not in self._lists:
            return ""
        definition, levels = self._lists[name]
        style = paragraph.get("pStyle", "")
        by_style = next((depth for depth, level in levels.items() if level.get("pStyle") == style), 0)
        depth = integer(paragraph.get("ilvl"), by_style)
        if depth not in levels:
            return ""
        counts = self._counts.setdefault(definition, {})
        following = counts[depth] + 1 if depth in counts else integer(levels[depth].get("start"), 0)
        counts[depth] = self._restarts.pop((name, depth), following)
        for other, level in levels.items():
            if other < depth:
                counts.setdefault(other, integer(level.get("start"), 0))
            elif other > depth and depth < integer(level.get("lvlRestart"), other):
                counts.pop(other, None)
        if levels[depth].get("numFmt") == "bullet":
            return ""

        def number(found: re.Match[str]) -> str:
            shown = int(found[1]) - 1
            number_format = "decimal" if is_on(levels[depth], "isLgl") else levels.get(shown, {}).get("numFmt", "")
            return "" if number_format == "none" else series(counts.get(shown, 1), number_format)

        return re.sub(r"%([1-9])", number, levels[depth].get("lvlText", "")[:_LONGEST_MARKER]).strip()


def _levels(elements: Any) -> dict[int, Properties]:
    levels = {integer(attribute(level.attrib, "ilvl"), 0): _children(level) for level in elements}
    return {depth: level for depth, level in levels.items() if 0 <= depth < _LEVELS}
