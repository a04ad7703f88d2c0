"""Makes any text safe to print."""

import re
from datetime import datetime, timedelta

LONGEST = 800
# Controls, the characters that reorder a line, and surrogates, which no encoding takes.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile("[\t\n\r\u2028\u2029]+")


def printable(text: str) -> str:
    """One line, so that it cannot pass for a row of its own, with what a terminal would act on spelled out."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], _BREAKS.sub(" ", text))


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}... ({len(text) - LONGEST:,} more characters in --json)"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def day(time: str | None, utc_offset: int = 0) -> str:
    """The date of one of the API's times, at an offset in minutes."""
    return str((datetime.fromisoformat(time) + timedelta(minutes=utc_offset)).date()) if time else ""
