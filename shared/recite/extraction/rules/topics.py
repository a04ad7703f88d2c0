"""Decides what a statement could retire. In doubt it gets no label, and then retires nothing."""

import re

from recite.extraction.rules.attributes import attribute_label, naming_label
from recite.extraction.rules.grammar import name_terms, parse
from recite.extraction.rules.habits import habit_label
from recite.extraction.rules.labels import Label, key
from recite.extraction.rules.profile import profile_label
from recite.extraction.rules.vocabulary import NEWS
from recite.text.calendar_words import pattern

_UNSETTLED = pattern(
    r"\b(?:if|unless|maybe|perhaps|probably|might|almost|nearly|when (?:i|we) (?:was|were)|as a (?:child|kid|student)"
    r"|years (?:ago|back)|back then|for (?:a while|a year|\d+ \w+) in \d{4})\b"
)
_CALL_ME = pattern(
    r"(?:please |you can )?call me (?!(?:at|on|when|back|later|tomorrow|tonight|today|soon|asap|first|crazy"
    r"|maybe|in)\b)(\w+)(?: from now on)?$"
)
_FOR_A_DAY = pattern(r"\b(?:am|are|is|do|does) not\b.* (?:today|tonight|this (?:morning|evening|week))$")
_SOMEONE = pattern(r"(?:my|our|the) (?:\w+ )?(?:friend|colleague|coworker|cousin|neighbou?r|client|customer)s?$")


def label_of(clause: str, text: str, year: int) -> Label | None:
    """`text` is the clause in plain form, and `year` is when it was said."""
    if name := _CALL_ME.match(text):
        return Label("name", name_terms(name[1]))
    statement = parse(text)
    if not statement or _SOMEONE.match(statement.subject):
        return None
    if _UNSETTLED.search(text) and not statement.negated:
        return None
    if statement.negated and _FOR_A_DAY.search(text):
        return None
    if label := naming_label(statement, is_news=bool(NEWS.search(clause))) or attribute_label(statement):
        return label
    # A move or a job of years ago may not be the latest one.
    if not statement.negated and any(int(then) < year - 1 for then in re.findall(r"\bin (?:\w+ )?(\d{4})\b", text)):
        return None
    label = profile_label(statement, clause) or habit_label(statement)
    if label and statement.subject:
        return label._replace(topic=f"{key(name_terms(statement.subject))}/{label.topic}")
    return label
