"""What a question or a passage gives away besides its subject: who, when, and whether it asks."""

import re
import zlib
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

import regex

from recite.text.dates import Resolved, resolve_dates
from recite.text.periods import Period, day_of, without_written_periods, written_periods
from recite.text.stop_words import STOP_WORDS
from recite.text.tokens import document_terms

_WORD = regex.compile(r"(?P<word>[\p{L}\p{M}\p{N}]+)(?P<owns>['’][sS]\b)?")
_THE_USER = regex.compile(
    r"\b(?:the |this )?(?:user|peer)(?P<owns>['’]s)\b"
    r"|(?<=\b(?:do|does|did|is|was|has|can|should|would|will) )(?:the |this )?(?:user|peer)\b",
    regex.IGNORECASE,
)
_PROPER_NOUN = regex.compile(r"(?<=\p{Ll} )[\p{Lu}\"“]\p{L}{2}")
_ASKS, _ENDS_ASKING = re.compile("[?？]"), re.compile(r"[?？][^.!?。？]*$")
_WHEN = re.compile(r"\s*(?:when|how long|(?:[io]n )?(?:what|which) (?:year|month|day|date))\b", re.IGNORECASE)
_PAST = re.compile(
    r"\b(?:previous(?:ly)?|former(?:ly)?|original(?:ly)?|initial(?:ly)?|earlie(?:r|st)"
    r"|use[d]? to|first|before|when did)\b",
    re.I,
)
_PRESENT = re.compile(r"\b(?:now|current(?:ly)?|latest|so far|these days|than)\b", re.IGNORECASE)
_HAPPENED = re.compile(r"\b(?:happen(?:ed)?|say|said|talk(?:ed)?|discuss(?:ed)?|mention(?:ed)?)\b", re.IGNORECASE)
_ANYTHING_ABOUT = re.compile(
    r"(?:(?:what do (?:you|we) (?:know|remember)|what is known|tell me(?: everything)?) about|who (?:is|am)|describe) "
)
_AGREEMENT = {"does": "do", "is": "am", "has": "have"}
_THIRD_PERSON = re.compile(r"\b(does|is|has) I\b", re.IGNORECASE)
# One is never evidence about another, though the models find them much alike.
_RELATIONS = """
cat|kitten dog|pupp(?:y|ie) horse bird|parrot rabbit|bunn(?:y|ie) fish hamster
sister brother wife|spouse|partner husband|spouse|partner son|kid|child|boy daughter|kid|child|girl
mother|mum|mom|parent father|dad|parent grandmother|grandma grandfather|grandpa aunt uncle cousin neighbou?r
"""
_RELATION_FORMS = [re.compile(rf"\b(?:{words})(?:s|ren)?\b", re.IGNORECASE) for words in _RELATIONS.split()]
_OWNED = re.compile(r"\b(?:my|our) (\w+)", re.IGNORECASE)
# A date without a year is looked for in so many of the latest years.
YEARS_BACK = 10
ROUGH_DAYS = 4


class Question(NamedTuple):
    """A question, taken apart."""

    text: str
    """With the peer in the first person, as its messages have it."""
    subject: str
    """With the named speaker in the first person too, since the name is matched apart."""
    speaker: int | None
    periods: list[Period]
    period_only: bool
    """Whether it asks for whatever happened in those periods."""
    asks_when: bool
    looks_back: bool
    """Whether it asks how things once stood, so that the latest word is not the best."""


def speaker_code(name: str | None) -> int:
    """People are asked about by the first word of their name."""
    first = _WORD.search(name or "")
    return zlib.crc32(first["word"].casefold().encode()) + 1 if first else 0


def read_question(query: str, speakers: Collection[int], peer_id: str | None, today: date) -> Question:
    named, own_names = set(), {match["word"].casefold() for match in _WORD.finditer(peer_id or "")}

    def as_peer(match: regex.Match[str]) -> str:
        word = match["word"]
        is_own = word.casefold() in own_names and _is_name(match) and (word.istitle() or len(own_names) == 1)
        return _first_person(match) if is_own and word.isalpha() and speaker_code(word) not in speakers else match[0]

    def as_speaker(match: regex.Match[str]) -> str:
        if (code := speaker_code(match["word"])) not in speakers or not _is_name(match):
            return match[0]
        named.add(code)
        return _first_person(match)

    relative = resolve_dates(query, today)
    years = list(range(today.year - YEARS_BACK, today.year + 1))
    periods = [*written_periods(query, years), *map(_period, relative)]
    text = _agreeing(_WORD.sub(as_peer, _THE_USER.sub(_first_person, query)))
    for found in relative:  # in a message, "last week" means another week
        text = text.replace(found.phrase, "")
    subject = _agreeing(_WORD.sub(as_speaker, text))
    period_only = bool(periods) and not _has_subject(_HAPPENED.sub("", without_written_periods(subject)))
    if not _has_subject(subject):
        text = subject = query
    looks_back = bool(periods or _PAST.search(query)) and not _PRESENT.search(query)
    speaker = named.pop() if len(named) == 1 else None
    return Question(text, subject, speaker, periods, period_only, bool(_WHEN.match(query)), looks_back)


def asks_for_everything(query: str, peer_id: str) -> bool:
    """Whether the question is about the peer as a whole, as "What do you know about me?" is."""
    words = " ".join(query.casefold().rstrip("?.! ").split())
    opening = _ANYTHING_ABOUT.match(words)
    names = ("i", "me", "myself", "the user", "this user", "the peer", "this peer", peer_id.casefold())
    return opening is not None and words[opening.end() :] in names


def passage_cues(text: str, said_at: int) -> tuple[bool, bool, bool, bool, int, int]:
    """The facts of a passage from `asks` to `last_day`."""
    dates = resolve_dates(text, day_of(said_at))
    asks, ends_asking, names = (bool(form.search(text)) for form in (_ASKS, _ENDS_ASKING, _PROPER_NOUN))
    first, last = _period(dates[0]) if dates else (0, 0)
    return asks, ends_asking, names, bool(dates), first, last


def about_someone_else(question: str, text: str) -> bool:
    """Whether the question is about a relative or a pet that the text does not speak of."""
    kinds = ([form for form in _RELATION_FORMS if form.fullmatch(word)] for word in _OWNED.findall(question))
    return any(forms and not any(form.search(text) for form in forms) for forms in kinds)


def _has_subject(text: str) -> bool:
    return any(term.weight for term in document_terms(text))


def _is_name(match: regex.Match[str]) -> bool:
    """A stop word such as "Will" is a name only where its capital is not the sentence's."""
    word = match["word"]
    return word.casefold() not in STOP_WORDS or (word.istitle() and match.start() > 0)


def _first_person(match: regex.Match[str]) -> str:
    return "my" if match["owns"] else "I"


def _agreeing(text: str) -> str:
    return _THIRD_PERSON.sub(lambda match: f"{_AGREEMENT.get(match[1].lower(), match[1])} I", text)


def _period(found: Resolved) -> Period:
    day = found.day
    if found.precision == "year":
        return Period.of(day.year)
    if found.precision == "month":
        return Period.of(day.year, day.month)
    return Period.of(day.year, day.month, day.day).widened(0 if found.precision == "day" else ROUGH_DAYS)
