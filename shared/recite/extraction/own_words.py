"""Blanks what markup sets apart from a speaker's own words. Quotation in prose is for the reader to tell."""

import regex

_TAG = regex.compile(r"<(?P<closing>/)?(?P<name>[A-Za-z][\w:.-]{0,60})(?:\s[^<>]{0,500})?>")
_SET_APART = regex.compile(
    r"(?m)(?P<fence>```|~~~)[\s\S]*?(?:(?P=fence)|\Z)|^[ \t]{0,8}>.*|<recite-evidence\b[\s\S]*"
    r"|\[(?:photo|image|picture|video|audio|file|attachment): [^\[\]\n]{0,500}\]"
)


def own_words(text: str) -> str:
    """Without code blocks, quoted lines, captions and whatever a tool wrapped in tags. Offsets stay as they are."""
    return _SET_APART.sub(lambda match: "\n" * len(match[0]), untagged(text))


def untagged(text: str) -> str:
    opened: dict[str, list[int]] = {}
    spans: list[tuple[int, int]] = []
    for tag in _TAG.finditer(text):
        starts = opened.setdefault(tag["name"].lower(), [])
        if not tag["closing"]:
            starts.append(tag.start())
        elif starts:
            spans.append((starts.pop(), tag.end()))
    pieces, at = [], 0
    for start, end in sorted(spans):
        if end > at:
            pieces += [text[at:start], "\n" * (end - max(start, at))]
            at = end
    return "".join(pieces) + text[at:]
