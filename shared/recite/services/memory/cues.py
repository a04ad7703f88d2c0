"""What is exact about a passage besides its words: who said it, when it happened, and whether it asks."""

import re
from datetime import date

import regex

from recite.store.keys import digest
from recite.text.dates import Resolved, resolve_dates
from recite.text.periods import Period

NAME = regex.compile(r"(?P<word>[\p{L}\p{M}\p{N}]+)(?P<owns>['’][sS]\b)?")
_PROPER_NOUN = regex.compile(r"(?<=\p{Ll} )[\p{Lu}\"“]\p{L}{2}")
_ASKS, _ENDS_ASKING = re.compile("[?？]"), re.compile(r"[?？][^.!?。？]*$")
ROUGH_DAYS = 4


def code(label_hash: str | None) -> int:
    """60 bits of a hash. With 32, two words of an ordinary vocabulary would come out equal."""
    return int(label_hash[:15], 16) if label_hash else 0


def speaker_code(name: str | None) -> int:
    """People are asked about by the first word of their name."""
    first = NAME.search(name or "")
    return code(digest(first["word"].casefold())) if first else 0


def passage_cues(text: str, said_on: date) -> tuple[bool, bool, bool, bool, int, int]:
    """The facts of a passage from `asks` to `last_day`."""
    dates = resolve_dates(text, said_on)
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
