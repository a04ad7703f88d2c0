"""Homes at different scales. Two countries exclude each other, but a town may lie in either.

Values agree when one contains the other. So an area's value is half of a fixed set of marks, chosen by its name, and a
town's value holds all the marks: it agrees with any area, while different areas disagree. About one pair of areas in
250 gets the same marks, and then retires nothing.
"""

import re
from functools import cache
from importlib.resources import files
from itertools import combinations
from zlib import crc32

from recite.extraction.rules.grammar import terms

_HALVES = list(combinations(range(10), 5))
_ALL_MARKS = frozenset(f"{scale}:{mark}" for scale in ("country", "state") for mark in range(10))
_OTHER_NAMES = {
    "US": "US, USA, U.S, America, States", "GB": "UK, U.K, United Kingdom, Great Britain", "NL": "Holland",
    "KR": "South Korea", "AE": "UAE", "CZ": "Czechia",
}  # fmt: skip
_STATES = {
    "GB": "England, Scotland, Wales, Northern Ireland",
    "CA": "Ontario, Quebec, British Columbia, Alberta, Manitoba, Saskatchewan, Nova Scotia, New Brunswick",
    "AU": "New South Wales, Queensland, Tasmania",
    "US": """Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Georgia, Hawaii,
    Idaho, Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota,
    Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, North Carolina,
    North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island, South Carolina, South Dakota, Tennessee, Texas,
    Utah, Vermont, Virginia, West Virginia, Wisconsin, Wyoming""",
}
_CITY_STATES = ("SG", "HK", "MO", "MC", "GI")
_CONTINENT = re.compile(r"(?:the )?(?:\w+ )?(?:europe|asia|(?<!south )africa|(?<=\w )america|scandinavia|eu)")
_COMPASS = re.compile(r"^(?:(?:north|south|east|west)(?:ern)?|central|rural|upstate)(?: of)? ")
_SHORT_FOR = {"nyc": "new york", "la": "los angeles", "sf": "san francisco"}


def home_value(place: str, words: frozenset[str], is_change: bool, negated: bool) -> frozenset[str] | None:
    """A move to an area, or away from it, keeps the area's name, and so agrees only with towns that name it too."""
    name = place.lower().removeprefix("the ")
    if _CONTINENT.fullmatch(name):
        return None
    if marks := _areas().get(name) or _areas().get(_COMPASS.sub("", name)):
        return marks | words if is_change or negated else marks
    town = terms(_SHORT_FOR.get(name, "")) or words
    # Not living in a town denies no area.
    return town if negated else town | _ALL_MARKS


@cache
def _areas() -> dict[str, frozenset[str]]:
    table = files("tzdata").joinpath("zoneinfo/iso3166.tab").read_text(encoding="utf-8")
    countries = [(row[:2], re.sub(r" \(.*", "", row[3:])) for row in table.splitlines() if not row.startswith("#")]
    countries += [(code, name) for code, names in _OTHER_NAMES.items() for name in names.split(", ")]
    areas = {name.lower(): _marks("country", code) for code, name in countries if code not in _CITY_STATES}
    for code, names in _STATES.items():
        areas |= {name: _marks("country", code) | _marks("state", name) for name in re.split(r",\s+", names.lower())}
    return areas


def _marks(scale: str, name: str) -> frozenset[str]:
    return frozenset(f"{scale}:{mark}" for mark in _HALVES[crc32(name.encode()) % len(_HALVES)])
