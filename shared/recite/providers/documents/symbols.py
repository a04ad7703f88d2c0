"""Symbol and Wingdings draw their own signs for the codes of Latin letters: in Symbol, "m" is µ."""

from functools import cache

_FONTS = {font.lower(): font for font in ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")}
# Word stores such a sign at this offset, in the private use area.
_PRIVATE = 0xF000


def in_font(text: str, font: str) -> str:
    name = _FONTS.get(font.partition(",")[0].lower())
    return text.translate(_signs(name)) if name else text


@cache
def _signs(font: str) -> dict[int, int]:
    # Slow to import, and few documents need it.
    from mammoth.docx.dingbats import dingbats

    signs = {code: sign for (name, code), sign in dingbats.items() if name == font and code > ord(" ")}
    return signs | {_PRIVATE + code: sign for code, sign in signs.items()} | {_PRIVATE + ord(" "): ord(" ")}
