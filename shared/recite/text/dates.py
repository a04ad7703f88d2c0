"""Resolves "yesterday" and its kin against the day something was said."""

import re
from datetime import UTC, date, datetime, time
from itertools import islice
from typing import Literal, NamedTuple

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta, weekday

from recite.text.calendar_words import MONTH, NUMBER_WORD, NUMBERS, WEEKDAY, pattern

_AMOUNT = rf"(?:\d{{1,3}}|{NUMBER_WORD}|(?:a )?couple(?: of)?|(?:a )?few|an?)"
_UNIT = "(?:day|week|fortnight|month|year)"
_NAMED_DAYS = {"the day before yesterday": -2, "the day after tomorrow": 2, "yesterday": -1, "last night": -1}
_NAMED_DAYS |= {"tomorrow": 1, "today": 0, "tonight": 0, "this morning": 0, "this afternoon": 0, "this evening": 0}
RELATIVE_DATE = pattern(
    rf"(?<!the )(?<!my )(?<!our )\b(?:(?P<named>{'|'.join(_NAMED_DAYS)})"
    rf"|(?P<ahead>in )?(?P<amount>{_AMOUNT}) (?P<unit>{_UNIT})s?(?: (?P<way>ago|back|from now)|(?(ahead)|(?!)))"
    rf"|(?P<step>last|this past|next|this coming|this|on) "
    rf"(?P<period>{WEEKDAY}|(?<!on )(?!day)(?:weekend|{_UNIT}|{MONTH})))\b"
    rf"(?! of\b|,? (?:the )?\d+(?:st|nd|rd|th|[-/]\d| {MONTH})|, {MONTH} \d)"
)
_FUTURE = pattern(r"['’]ll\b|\b(?:will|going to|gonna|due|(?:am|is|are|['’]m|['’]re) \w+ing)\b")
_PAST = pattern(r"\b(?:was|were|had|did|went|ran|met|saw|got|took|bought|made|came|left|won|ate|gave|\w{2,}[^e\W]ed)\b")
_NUMBER_WORD = pattern(rf"\b{NUMBER_WORD}\b")
_MAX_DATES = 5
_NAMES = parserinfo()


class Resolved(NamedTuple):
    phrase: str
    day: date
    label: str
    """As exact as the phrase was: a day, a month or a year."""
    precision: Literal["day", "around", "month", "year"] = "day"

    @property
    def at(self) -> int:
        return int(datetime.combine(self.day, time(), UTC).timestamp()) * 1000


def resolve_dates(clause: str, today: date) -> list[Resolved]:
    # No phrase reaches further than 999 years, and the calendar must not run out.
    if not 1000 < today.year < 9000:
        return []
    matches = islice(RELATIVE_DATE.finditer(clause), _MAX_DATES)
    return [found for match in matches if (found := _resolve(match, today))]


def with_digits(text: str) -> str:
    return _NUMBER_WORD.sub(lambda match: str(number_of(match[0])), text)


def number_of(words: str) -> int:
    return sum(NUMBERS.get(word, 0) for word in re.split("[- ]", words.lower()))


def _resolve(match: re.Match[str], today: date) -> Resolved | None:
    phrase, is_past = match[0], bool(_PAST.search(match.string))
    if match["named"]:
        return _shifted(phrase, today, _NAMED_DAYS.get(match["named"].lower(), 0), "day")
    if match["amount"]:
        amount, way = match["amount"].lower(), (match["way"] or "").lower()
        if not way and (is_past or not _FUTURE.search(match.string)):  # "I read it in two days" is a duration
            return None
        count = (
            int(amount) if amount.isdigit() else number_of(amount) or (3 if "few" in amount else 1 + ("c" in amount))
        )
        return _shifted(
            phrase, today, -count if way in ("ago", "back") else count, match["unit"].lower(), "few" in amount
        )
    step, period = match["step"].lower(), match["period"].lower()
    sign = {"last": -1, "this past": -1, "next": 1, "this coming": 1}.get(step, 0)
    if (index := _NAMES.weekday("saturday" if period == "weekend" else period)) is not None:
        if step == "on" and not (is_past or _FUTURE.search(match.string)):  # "Class is on Friday" may be any Friday
            return None
        skipped = sign * (2 if period == "weekend" and sign < 0 else 1)
        day = today + relativedelta(days=skipped, weekday=weekday(index, sign or (-1 if is_past else 1)))
        if period == "weekend":
            return Resolved(phrase, day, f"weekend of {day}", "around")
        return Resolved(phrase, day, str(day))
    if month := _NAMES.month(period):
        years = sign if sign * (month - today.month) <= 0 else 0
        day = today + relativedelta(years=years, month=month, day=1)
        return Resolved(phrase, day, f"{day:%Y-%m}", "month") if sign else None
    return _shifted(phrase, today, sign, period, roughly=True)


def _shifted(phrase: str, today: date, count: int, unit: str, roughly: bool = False) -> Resolved:
    days = {"day": 1, "week": 7, "fortnight": 14}.get(unit, 0)
    day = today + relativedelta(days=count * days, months=count * {"month": 1, "year": 12}.get(unit, 0))
    if unit == "year":
        return Resolved(phrase, day, f"{day:%Y}", "year")
    if unit == "month":
        return Resolved(phrase, day, f"{day:%Y-%m}", "month")
    return Resolved(phrase, day, f"around {day}", "around") if roughly else Resolved(phrase, day, str(day))
