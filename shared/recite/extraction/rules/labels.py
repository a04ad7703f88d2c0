"""What the topic rules share: their result, and the trimming of a phrase to its core."""

from typing import NamedTuple

from recite.text.calendar_words import MONTH, pattern
from recite.text.dates import RELATIVE_DATE

_ASIDE = pattern(
    r"(?:,? (?:because|since|so|but|which|where|who|as of|due to|thanks to|rather than|instead of|not"
    r"|(?:up|down) from)\b"
    rf"|,? (?:back )?in (?:{MONTH}|\d{{4}})\b| for (?:\w+ ){{1,2}}(?:years?|months?|weeks?|health|reasons)\b"
    rf"| on (?:the )?(?:\d\w* (?:of )?{MONTH}|{MONTH} \d|\d{{4}}-)"
    r"|(?-i:, [a-z])| [-–—(]|: | (?:too|as well|a lot|very much|so much|altogether)$).*"
)
_QUALIFIER = pattern(
    r" (?:with|for|as|at|in|on|to|from|near|after|before|when|while|during|until|every|each|most|over|by|that|called"
    r"|named|daily|weekly|regularly|often|sometimes|once|twice|full[- ]time|remotely|(?-i:and (?=[a-z]+ )))\b.*"
)


class Label(NamedTuple):
    topic: str
    value: frozenset[str]
    negated: bool = False


def without_asides(phrase: str) -> str:
    """Reasons and dates say nothing about what holds."""
    return " ".join(RELATIVE_DATE.sub("", _ASIDE.sub("", phrase)).split())


def core(phrase: str) -> str:
    return _QUALIFIER.sub("", without_asides(phrase))


def key(words: frozenset[str]) -> str:
    return " ".join(sorted(words))
