"""What is exact about a passage besides its words: who said it, when it happened, and whether it asks."""

import re
import zlib

import regex

from recite.text.dates import Resolved, resolve_dates
from recite.text.periods import Period, day_of

NAME = regex.compile(r"(?P<word>[\p{L}\p{M}\p{N}]+)(?P<owns>['’][sS]\b)?")
_PROPER_NOUN = regex.compile(r"(?<=\p{Ll} )[\p{Lu}\"“]\p{L}{2}")
_ASKS, _ENDS_ASKING = re.compile("[?？]"), re.compile(r"[?？][^.!?。？]*$")
ROUGH_DAYS = 4


def speaker_code(name: str | None) -> int:
    """People are asked about by the first word of their name."""
    first = NAME.search(name or "")
    return zlib.crc32(first["word"].casefold().encode()) + 1 if first else 0


def passage_cues(text: str, said_at: int) -> tuple[bool, bool, bool, bool, int, int]:
    """The facts of a passage from `asks` to `last_day`."""
    dates = resolve_dates(text, day_of(said_at))
    asks, ends_asking, names = (bool(form.search(text)) for form in (_ASKS, _ENDS_ASKING, _PROPER_NOUN))
    first, last = period_of(dates[0]) if dates else (0, 0)
    return asks, ends_asking, names, bool(dates), first, last


def period_of(found: Resolved) -> Period:
    day = found.day
    if found.precision == "year":
        return Period.of(day.year)
    if found.precision == "month":
        return Period.of(day.year, day.month)
    return Period.of(day.year, day.month, day.day).widened(0 if found.precision == "day" else ROUGH_DAYS)
