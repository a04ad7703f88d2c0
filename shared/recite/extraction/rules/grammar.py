"""Reduces a clause to a plain form, so that rules need not know every way of saying it."""

import re
import unicodedata
from typing import NamedTuple

from recite.extraction.rules.vocabulary import CAPITAL, FINITE_VERB, PAST_VERB, PRESENT_VERB
from recite.text.calendar_words import MONTH, NUMBER_WORD, pattern
from recite.text.dates import RELATIVE_DATE, number_of
from recite.text.tokens import document_terms

_REWRITES = [
    (pattern(source), replacement)
    for source, replacement in (
        (r"[’‘ʼ]", "'"),
        (r"[*`]|[\s.!。,;\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]+$", ""),
        (r"\bcan'?t\b|\bcannot\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should)n'?t\b", r"\1 not"),
        (r"\bi'?m\b", "I am"),
        (r"'re\b", " are"),
        (r"'ve\b|(?<=\bi)ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\b(it|that|s?he|there|here|what|name)'s\b", r"\1 is"),
        (r"^(my (?:e-?mail|number|address|fav\w* \w+))'s(?= (?:now )?\S+(?: now)?$)", r"\1 is"),
        (r"^you can (?:now )?reach me (?:at|on) (?=\+?[\d ()-]{7})", "my number is "),
        (r"^(\w+(?: \w+)?) (?:has )?(?:just )?hired me\b", r"I got hired by \1"),
        (r"^(?:the )?user's\b", "my"),
        (r"^(?:the user|user(?= \w+s\b))\b", "I"),
        (
            r"(?:, )?\b(?:(?:right|for|as of|by) now|(?<!from )now(?! on)|currently|these days|nowadays|at the moment"
            r"|at present|actually|really|just|recently|finally|officially|still|already|any ?more|any longer|again"
            r"|lately|absolutely|totally|completely|definitely|honestly|usually|mostly|for good|at all|btw"
            r"|by the way|though|instead(?! of))\b,?",
            " ",
        ),
        (r"\s+", " "),
        (r"^ | $", ""),
        (rf"^(?=(?:{PRESENT_VERB}s|{PAST_VERB}|has|is|does not|no longer|prefer|love|hate) (?!is\b|are\b))", "I "),
        (r"^(?=(?:based|living|working) (?:in|at|for|as)\b|allergic\b|vegan$|vegetarian$)", "I am "),
        (r"^I (?:is|are)\b", "I am"),
        (r"^I has\b", "I have"),
        (r"^I does\b", "I do"),
        (rf"^(I (?:no longer |also )?{PRESENT_VERB})e?s\b", r"\1"),
        (r"\bhave got\b", "have"),
        (r"'s name is\b|\bis named\b", " is called"),
        (r"\bfav(?:ou?rite|e)?\b", "favourite"),
        (r"\bchildren\b", "kids"),
        (r"\bcolor\b", "colour"),
        (r"(?<=\d),(?=\d{3}\b)", ""),
        (r"(?<=\d)k\b", "000"),
        (r"(?<=\d)(?::00)? ?([ap])\.?m\b\.?", r" \1m"),
        (r"\s+", " "),
    )
]
_NUMBER_WORD = pattern(rf"\b{NUMBER_WORD}\b")
_OPENING_TIME = pattern(rf"^(?:(?:as of|since|from|starting|in) (?:{MONTH}|\d{{4}}|now on)|as of|since|starting)?[ ,]+")
_SUBJECT = pattern(
    rf"(?:(?:my \w+|{CAPITAL}\w+) and )?(?P<self>i|we) "
    r"|(?!(?:it|that|this|s?he|they|there|you|these|those|an?|some|one|\d+)\b)"
    rf"(?P<other>(?:(?:my|our|the) )?[\w'-]+(?: [\w'-]+){{0,5}}?) (?=(?:also |never )?{FINITE_VERB})"
    # In "my work email is" and "my favourite drink is", the first verb is a noun.
    rf"(?!{PRESENT_VERB}(?: \w+){{0,2}} (?:is|are|was|has|changed|moved)\b)"
)
_TENSE = [
    (pattern(source), replacement)
    for source, replacement in (
        (r"^(?:also|always) ", ""),
        (r"^(?:am|is|are)\b(?: also)?", "be"),
        (r"^has\b", "have"),
        (r"^have been (?=\w+ing\b|based\b|an? |vegan|vegetarian)", "be "),
        (rf"^have (?:since )?(?={PAST_VERB}\b|been\b|given\b|become\b|taken\b|gone\b)", ""),
        (r"^(?:be|do|does) not have\b|^have no\b(?! longer)", "do not have"),
    )
]
_DENIAL = pattern(
    r"(?P<be>be )(?:not|no longer) |(?:do(?:es)? not|no longer|never|used to) (?!\w+ed\b)"
    r"|(?P<ended>(?:stopped|quit|(?:gave|given) up(?: on)?|cut out|dropped out of) )"
)
_INFLECTION = pattern(rf"^({PRESENT_VERB})e?s\b")
_TOKEN = re.compile(r"(?:(?<!\w)-)?\d+(?:[.:]\d+)*|\w+|[^\w\s.,;:!'\"“”()-]")


class Statement(NamedTuple):
    subject: str
    """Empty for the speaker."""
    predicate: str
    """From the verb on, uninflected and without its negation."""
    negated: bool


def plain(clause: str) -> str:
    """Contractions spelt out, numbers as digits, "the user" as "I", and no words of mere emphasis or recency."""
    text = unicodedata.normalize("NFKC", clause)
    for source, replacement in _REWRITES:
        text = source.sub(replacement, text)
    return _NUMBER_WORD.sub(lambda match: str(number_of(match[0])), text)


def wording(text: str) -> str:
    """Plain text without its case and punctuation. Order and small words stay: they tell who did what to whom."""
    return " ".join(_TOKEN.findall(text.casefold()))


def terms(text: str) -> frozenset[str]:
    return frozenset(term.text for term in document_terms(text) if term.weight)


def name_terms(text: str) -> frozenset[str]:
    """A name may be all stop words: Will, The Who."""
    return terms(text) or frozenset(wording(text).split())


def parse(text: str) -> Statement | None:
    if opening := RELATIVE_DATE.search(text, 0, 30):
        text = text[opening.end() :] if _OPENING_TIME.fullmatch(text[: opening.start()] + " ") else text
    match = _SUBJECT.match(text := _OPENING_TIME.sub("", text))
    if not match:
        return None
    predicate = text[match.end() :]
    for source, replacement in _TENSE:
        predicate = source.sub(replacement, predicate)
    if denial := _DENIAL.match(predicate):
        predicate = (denial["be"] or ("quit " if denial["ended"] else "")) + predicate[denial.end() :]
    predicate = re.sub(r"^quit being\b", "be", re.sub(r"^has\b", "have", _INFLECTION.sub(r"\1", predicate)))
    return Statement(match["other"] or "", predicate, negated=bool(denial))
