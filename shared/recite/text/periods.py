"""The stretches of the calendar that a text names."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from dateutil.parser import parserinfo
from numpy.typing import NDArray

DAY_MS = 86_400_000
_EPOCH = date(1970, 1, 1)
_NAMES = parserinfo()
_MONTH = "|".join(name for names in _NAMES.MONTHS for name in reversed(names))
_DAY = r"\d{1,2}(?=(?:st|nd|rd|th)?\b)"
_YEAR = r"(?:19|20)\d\d\b"
_WRITTEN = re.compile(
    rf"\b(?:(?:in|on) )?(?P<iso>{_YEAR}-\d\d(?:-\d\d)?)\b"
    rf"|\b(?P<lead>(?:in|on|of|during|since|early|late|mid)[ -])?(?:(?P<before>{_DAY})[a-z]{{0,2}} (?:of )?)?"
    rf"(?P<month>{_MONTH})\b\.?(?: (?P<after>{_DAY})[a-z]{{0,2}})?(?:,? ?(?:of )?(?P<year>{_YEAR}))?"
    rf"|\b(?:in|of|during|spring|summer|autumn|fall|winter) (?P<alone>{_YEAR})",
    re.IGNORECASE | re.ASCII,
)


class Period(NamedTuple):
    """Days since 1970, both inclusive."""

    first: int
    last: int

    @classmethod
    def of(cls, year: int, month: int | None = None, day: int | None = None) -> "Period":
        first = date(year, month or 1, day or 1)
        last = date(year, month or 12, day or monthrange(year, month or 12)[1])
        return cls((first - _EPOCH).days, (last - _EPOCH).days)

    def widened(self, days: int) -> "Period":
        return Period(self.first - days, self.last + days)


def day_of(ms: int, utc_offset: int = 0) -> date:
    """The offset is in seconds."""
    return _EPOCH + timedelta((ms + 1000 * utc_offset) // DAY_MS)


def written_periods(text: str, years: list[int]) -> list[Period]:
    """Dates, months and years that are spelt out. One without a year stands for that time in each of `years`."""
    periods: list[Period] = []
    for match in _WRITTEN.finditer(text):
        day = match["before"] or match["after"]
        if match["iso"] or match["alone"]:
            dates = [[int(part) for part in (match["iso"] or match["alone"]).split("-")]]
        elif day or match["year"] or match["lead"]:  # a bare "May" or "June" is as likely a verb or a name
            month = _NAMES.month(match["month"]) or 0
            dates = [[year, month, int(day or 0)] for year in ([int(match["year"])] if match["year"] else years)]
        else:
            continue
        periods += (Period.of(*parts) for parts in dates if _exists(*parts))
    return periods


def without_written_periods(text: str) -> str:
    return _WRITTEN.sub("", text)


def overlapping(first: NDArray[np.integer], last: NDArray[np.integer], periods: list[Period]) -> NDArray[np.bool_]:
    found = np.zeros(len(first), np.bool_)
    for period in periods:
        found |= (first <= period.last) & (last >= period.first)
    return found


def _exists(year: int, month: int = 1, day: int = 1) -> bool:
    return 1 <= month <= 12 and day <= monthrange(year, month)[1]
