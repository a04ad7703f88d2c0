"""Takes a question apart: who and when by code, and what it is after by the reader."""

import re
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

import regex

from recite.providers.model_files import MINILM
from recite.providers.reader.port import Intent
from recite.search.vectors import Aim
from recite.services.memory.cues import NAME, period_of, speaker_code
from recite.services.runtime import Runtime
from recite.text.dates import resolve_dates
from recite.text.periods import Period, without_written_periods, written_periods
from recite.text.stop_words import STOP_WORDS
from recite.text.tokens import document_terms

_THE_USER = regex.compile(
    r"\b(?:the |this )?(?:user|peer)(?P<owns>['’]s)\b"
    r"|(?<=\b(?:do|does|did|is|was|has|can|should|would|will) )(?:the |this )?(?:user|peer)\b",
    regex.IGNORECASE,
)
_WHEN = re.compile(r"\s*(?:when|how long|(?:[io]n )?(?:what|which) (?:year|month|day|date))\b", re.IGNORECASE)
_HAPPENED = re.compile(r"\b(?:happen(?:ed)?|say|said|talk(?:ed)?|discuss(?:ed)?|mention(?:ed)?)\b", re.IGNORECASE)
_AGREEMENT = {"does": "do", "is": "am", "has": "have"}
_THIRD_PERSON = re.compile(r"\b(does|is|has) I\b", re.IGNORECASE)
# A date without a year is looked for in so many of the latest years.
YEARS_BACK = 10
_EPOCH = date(1970, 1, 1).toordinal()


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
    intent: Intent
    names_speakers: bool
    vector: bytes | None
    """Of `subject`."""
    aim: Aim | None
    """That vector turned towards what could answer, which needs the reader and MiniLM."""


def read_question(
    runtime: Runtime, query: str, speakers: Collection[int], peer_id: str | None, today: date
) -> Question:
    named, own_names = set(), {match["word"].casefold() for match in NAME.finditer(peer_id or "")}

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
    periods = [*written_periods(query, years), *map(period_of, relative)]
    text = _agreeing(NAME.sub(as_peer, _THE_USER.sub(_first_person, query)))
    own = text
    for found in relative:  # in a message, "last week" means another week
        text = text.replace(found.phrase, "")
    subject = _agreeing(NAME.sub(as_speaker, text))
    period_only = bool(periods) and not _has_subject(_HAPPENED.sub("", without_written_periods(subject)))
    if not _has_subject(subject):
        text = subject = query
    reader, vector = runtime.reader, runtime.embed_query(subject)
    aim = reader.towards_answer(vector) if reader and vector and runtime.model == MINILM else None
    intent = reader.intent(own) if reader and reader.reads(own) and any(map(str.isalpha, own)) else "fact"
    looks_back = intent == "past" or any(period.last < today.toordinal() - _EPOCH for period in periods[-1:])
    names_speakers, asks_when = bool(named), bool(_WHEN.match(query))
    speaker = named.pop() if len(named) == 1 else None
    return Question(
        text, subject, speaker, periods, period_only, asks_when, looks_back, intent, names_speakers, vector, aim
    )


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
