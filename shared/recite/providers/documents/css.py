"""The little of CSS that changes what a text says."""

import re
from collections.abc import Mapping

from recite.providers.documents.notation import Shift

_HIDING = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?:opacity|font-size)\s*:\s*0[a-z%]*)"
    r"\s*(?:[;!]|$)",
    re.IGNORECASE,
)
_STRUCK = re.compile(r"(?:^|;)\s*text-decoration(?:-line)?\s*:[^;]{0,60}line-through", re.IGNORECASE)
_ALIGNED = re.compile(r"(?:^|;)\s*vertical-align\s*:\s*(super|sub)\b", re.IGNORECASE)
_FONT = re.compile(r"(?:^|;)\s*font-family\s*:\s*['\"]?([\w ]{1,40})", re.IGNORECASE)
_UNNUMBERED = re.compile(r"(?:^|;)\s*list-style(?:-type)?\s*:\s*none", re.IGNORECASE)
_CLASS_SELECTOR = re.compile(r"\s*(?:span)?\.([\w-]+)\s*")


def hides(style: str) -> bool:
    return bool(_HIDING.search(style))


def strikes(style: str) -> bool:
    return bool(_STRUCK.search(style))


def shift_of(style: str) -> Shift:
    found = _ALIGNED.search(style)
    return "" if not found else "^" if found[1].lower() == "super" else "_"


def font_of(style: str) -> str:
    found = _FONT.search(style)
    return found[1].strip() if found else ""


def is_unnumbered(style: str) -> bool:
    return bool(_UNNUMBERED.search(style))


class Classes:
    """Google Docs and office suites strike and raise text through classes. Hiding by class is left alone, because
    pages use it for tabs and folded sections."""

    def __init__(self) -> None:
        self._styles: dict[str, str] = {}

    def learn(self, sheet: str) -> None:
        for rule in re.finditer(r"[^}]+", sheet):
            selectors, _, style = rule[0].partition("{")
            if kept := ";".join(found[0] for pattern in (_STRUCK, _ALIGNED) if (found := pattern.search(style))):
                classes = filter(None, map(_CLASS_SELECTOR.fullmatch, selectors.rpartition(";")[2].split(",")))
                self._styles |= {found[1]: " ".join(kept.split()) for found in classes}

    def style_of(self, attributes: Mapping[str, str]) -> str:
        names = attributes.get("class", "").split() if self._styles else []
        return ";".join([attributes.get("style", ""), *(self._styles[name] for name in names if name in self._styles)])
