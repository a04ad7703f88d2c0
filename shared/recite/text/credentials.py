"""Masks credentials before text is stored or logged. Every repetition is bounded or possessive, so time is linear."""

import re

from recite.text.cards import card_spans
from recite.text.named_secrets import named_spans

MASK = "[REDACTED]"

_KEY_LINE = r"-----{} [A-Z0-9 ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----"
_BY_SHAPE = [
    re.compile(pattern)
    for pattern in (
        # A block that was cut off before its last line is masked as far as it looks like base64.
        rf"(?P<secret>{_KEY_LINE.format('BEGIN')}(?:(?:(?!-----)[\s\S])*+{_KEY_LINE.format('END')}"
        r"|(?:(?:\s|\\n)++[A-Za-z0-9+/=]{16,}+)*+))",
        r"://[^\s:/@]{0,128}:(?!\d+[?#])(?P<secret>[^\s/]{1,256})@(?=[\w\[])",
        r"(?i)\bbearer\s++(?=[\w.~+/-]{0,64}\d|[\w.~+/]{20})(?P<secret>[\w.~+/-]{7,}[\w~+/-]=*)",
        r"(?i)\bauthorization[\"']?[:=]\s?[\"']?(?:basic|bearer|token)\s(?P<secret>[\w.~+/-]{7,}[\w~+/-]=*)",
        r"\bcurl\b[^\n]{0,200}? (?:-u|--user) [\"']?[^\s:]{1,64}:(?P<secret>[^\s\"']++)",
        r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})",
        r"(?a)(?<![\w-])(?P<secret>eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+|(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{30,}"
        r"|(?:sk-|xox[abeprs]-|xapp-|glpat-|pypi-)(?=[\w-]{0,64}[\dA-Z])[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}"
        r"|(?:gh[pousr]|github_pat|whsec|shpat|dop_v1)_\w{20,}|(?:hf|npm|gsk)_[A-Za-z0-9]{30,}"
        r"|SG\.[\w-]{16,}+\.[\w-]{16,}|ya29\.[\w-]{20,})",
    )
]
# Masking one value can change how the words beside it read. No text is known that needs more than three passes.
_MAX_PASSES = 5


def mask_credentials(text: str) -> tuple[str, int]:
    """The text with each credential replaced by `MASK`, and how many there were. Masking that again finds none."""
    total = 0
    for _ in range(_MAX_PASSES):
        text, count = _mask_once(text)
        if not count:
            break
        total += count
    return text, total


def blank_credentials(text: str, blank: str) -> str:
    """The text with `blank` over each character of a credential, so that every offset stays."""
    characters, position = list(text), 0
    for start, end in _spans(text):
        position, start = max(position, end), max(position, start)
        characters[start:position] = blank * (position - start)
    return "".join(characters)


def _spans(text: str) -> list[tuple[int, int]]:
    shaped = (match.span("secret") for pattern in _BY_SHAPE for match in pattern.finditer(text))
    found = [*shaped, *named_spans(text), *card_spans(text)]
    return sorted(span for span in found if not text.startswith(MASK, span[0]))


def _mask_once(text: str) -> tuple[str, int]:
    pieces: list[str] = []
    position = 0
    for start, end in _spans(text):
        if start >= position:
            pieces.append(text[position:start])
        position = max(position, end)
    return MASK.join([*pieces, text[position:]]), len(pieces)
