"""Equations on one line, from Word's markup and from MathML."""

from collections.abc import Mapping

from recite.providers.documents.notation import Shift, fraction, grouped, root, shifted

OFFICE_STRUCTURES = {"f", "sSup", "sSub", "sSubSup", "sPre", "rad", "d", "nary", "func", "limLow", "limUpp"}
OFFICE_STRUCTURES |= {"acc", "bar", "eqArr", "m", "mr"}
OFFICE_ARGUMENTS = {"e", "num", "den", "sup", "sub", "deg", "fName", "lim"}

_MATHML_SHIFTS: dict[str, tuple[Shift, ...]] = {
    "msup": ("^",),
    "mover": ("^",),
    "msub": ("_",),
    "munder": ("_",),
    "msubsup": ("_", "^"),
    "munderover": ("_", "^"),
}
MATHML_STRUCTURES = {*_MATHML_SHIFTS, "mfrac", "msqrt", "mroot", "mfenced", "mtable", "mtr"}


def office_formula(name: str, arguments: list[tuple[str, str]], properties: Mapping[str, str]) -> str:
    named = dict(arguments)
    base, terms = named.get("e", ""), [text for _, text in arguments]
    scripts = shifted(named.get("sub", ""), "_") + shifted(named.get("sup", ""), "^")
    match name:
        case "f" if properties.get("type") == "noBar":
            return "; ".join(terms)
        case "f":
            return fraction(named.get("num", ""), named.get("den", ""))
        case "rad":
            return root(base, named.get("deg", ""))
        case "d":
            inner = properties.get("sepChr", "|").join(terms)
            return properties.get("begChr", "(") + inner + properties.get("endChr", ")")
        case "nary":
            return f"{properties.get('chr', '∫')}{scripts} {base}"
        case "func":
            return f"{named.get('fName', '')} {base}"
        case "limLow" | "limUpp":
            return base + shifted(named.get("lim", ""), "_" if name == "limLow" else "^")
        case "acc" | "bar":
            return grouped(base) + properties.get("chr", "\u0302" if name == "acc" else "\u0305")
        case "mr":
            return ", ".join(terms)
        case "m" | "eqArr":
            return "; ".join(terms)
        case "sPre":
            return scripts + base
    return grouped(base) + scripts


def mathml_formula(name: str, terms: list[str]) -> str:
    first, second = [*terms, "", ""][:2]
    match name:
        case "mfrac":
            return fraction(first, second)
        case "msqrt":
            return root("".join(terms))
        case "mroot":
            return root(first, second)
        case "mfenced":
            return f"({', '.join(terms)})"
        case "mtr":
            return ", ".join(terms)
        case "mtable":
            return "; ".join(terms)
    return grouped(first) + "".join(map(shifted, terms[1:], _MATHML_SHIFTS[name]))
