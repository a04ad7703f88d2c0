"""How plain text shows what a page shows by position or by a control. Every format uses the same signs."""

import re
from typing import Literal

Shift = Literal["", "^", "_", "note"]
"""On the line, raised, lowered, or raised as the mark of a footnote."""

_PLAIN = "0123456789+-−–=()"
_SHIFTED = {
    "^": dict(zip(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", strict=True)),
    "_": dict(zip(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True)),
}
# Word raises these as they are typed, and "21st" must stay a date.
_ORDINAL_ENDING = re.compile(r"st|nd|rd|th|er|re|ème|[eoaºª]", re.IGNORECASE)
_SET_APART = re.compile(r"\W*|\[.*\]|TM|SM")
_ONE_TERM = re.compile(r".|[\w.]*|\([^()]*\)")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def shifted(text: str, shift: Shift, after: str = "") -> str:
    """`text` raised or lowered, so that it cannot be read as a part of the number or word that it comes `after`."""
    if not shift:
        return text
    if shift == "note":
        return f"[{text.strip('[]')}]"
    if all(character in _PLAIN for character in text):
        return "".join(_SHIFTED[shift][character] for character in text)
    if _SET_APART.fullmatch(text) or (shift == "^" and after[-1:].isdigit() and _ORDINAL_ENDING.fullmatch(text)):
        return f"({text})" if text.isalpha() and not after[-1:].isdigit() else text
    return shift + (text if len(text) == 1 else f"({text})")


def grouped(term: str) -> str:
    return term if _ONE_TERM.fullmatch(term) else f"({term})"


def fraction(numerator: str, denominator: str) -> str:
    return f"{grouped(numerator)}/{grouped(denominator)}"


def root(radicand: str, degree: str = "") -> str:
    return f"{shifted(degree, '^')}√{grouped(radicand)}"


def tick(is_ticked: bool) -> str:
    return "[x]" if is_ticked else "[ ]"


def picture(description: str) -> str:
    return f"[image: {' '.join(description.split())}]" if description.strip() else ""


def numeral(number: int, style: str) -> str:
    """`style` is the first of its series: 1, 01, a, A, i or I."""
    if style in ("a", "A") and number > 0:
        letters = ""
        while number:
            number, letter = divmod(number - 1, 26)
            letters = chr(ord(style) + letter) + letters
        return letters
    if style in ("i", "I") and 0 < number < 4000:
        letters = ""
        for sign, value in _ROMAN.items():
            times, number = divmod(number, value)
            letters += sign * times
        return letters.upper() if style == "I" else letters
    return f"{number:02}" if style == "01" else str(number)


def integer(attribute: str | None, default: int) -> int:
    """Browsers and Word pass over a number that they cannot read."""
    found = re.match(r"\s*([+-]?[0-9]{1,9})", attribute or "")
    return int(found[1]) if found else default
