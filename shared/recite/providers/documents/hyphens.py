"""Mends the words that a page's line ends have cut in two."""

import re

_WORD = re.compile(r"\w+(?:-\w+)*")
_CUT = re.compile(r"(?<![\w-])(\w[\w-]{0,60}?)([-‐\u00ad])\n(\w[\w-]{0,60})")


def rejoin(text: str) -> str:
    """A page does not show whether a hyphen belongs to its word, so the rest of the document has to tell."""
    words = {found[0].lower() for found in _WORD.finditer(_CUT.sub(" ", text))}

    def mend(cut: re.Match[str]) -> str:
        head, hyphen, tail = cut.groups()
        joined, compound = head + tail, f"{head}-{tail}"
        if hyphen == "\u00ad" or (joined.isalpha() and joined.lower() in words):
            return joined
        is_one_word = joined.isalpha() and (tail.islower() or joined.isupper()) and head.isupper() == tail.isupper()
        is_compound = compound.lower() in words or {head.lower(), tail.lower()} <= words
        return joined if is_one_word and not is_compound else compound

    return _CUT.sub(mend, text)
