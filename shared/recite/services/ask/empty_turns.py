"""Turns that tell nothing. An agent that records every turn stores each query, and that matches itself best of all."""

from collections.abc import Iterator
from itertools import islice

from recite.extraction.rules.grammar import plain, terms
from recite.extraction.rules.vocabulary import AUXILIARY
from recite.extraction.rules.worth import is_question, substance_of
from recite.text.calendar_words import pattern
from recite.text.sentences import split_sentences

_ASKING_WORDS = terms("remember recall remind tell told mention happen quick current name call information afraid yet")
_ASKS_TO_BE_TOLD = pattern(r"^(?:please )?(?:tell|remind) me (?:what|where|who|which|when|how|whether|if|my|of)\b")
_ABOUT_ASKING = pattern(r"\b(?:ask(?:ed|ing)?|questions?)\b")
_PLEA = pattern(
    r"\b(?:(?:do not|cannot|can not|could not|unable to) (?:\w+ )?(?:know|remember|recall|say|tell|answer)"
    r"|(?:do not|cannot|can not|could not) (?:find|see) (?:any(?:thing)?|that|your)"
    r"|do not have (?:\w+ ){0,4}(?:information|info|details?|records?|memory|data|on file|stored|saved)"
    r"|do not have (?:access to )?(?:your|that)|no (?:idea|clue|information|record|memory|way of knowing)"
    r"|not (?:sure|aware|certain)|you (?:have not|did not|never) (?:\w+ )?(?:told|tell|mention\w*|shared?|said|say))\b"
    r"(?!.*\bbut (?:i (?:think|believe)|it is|probably|you (?:said|told|mentioned))\b)"
)
_OWN_PLEA = pattern(r"\b(?:i|you|there|memory)\b|^(?:sorry,? )?(?:no|not)\b")
_ACKNOWLEDGEMENT = pattern(r"(?:(?:ok(?:ay)?|noted|got it|understood|thanks|hmm+|sorry|(?:good|great) question)\W*)+")
# Every lead of every query is tested, and these spare most of them the slower reading.
_MAY_ASK = pattern(rf"[?？؟¿吗嗎呢]|^(?:\w+\W+)?(?:wh[aeioy]|how|any|tell|remind|{AUXILIARY} (?:i|you|we|my)\b)")
_MAY_PLEAD = pattern(r"(?:n['’]?t|not|\bno|unable|never)\b")
_OPENING_SENTENCES = 2


def only_asks(text: str) -> bool:
    """Whether it holds a question, and besides that only small talk."""
    asks = False
    for sentence in _sentences(text) if _MAY_ASK.search(text) else ():
        if is_question(sentence) or _ASKS_TO_BE_TOLD.search(sentence):
            asks = True
        elif substance_of(sentence):
            return False
    return asks


def pleads_ignorance(text: str, *, from_user: bool) -> bool:
    """A user who says more than "I don't know" has told something about themselves."""
    for sentence in islice(_sentences(text), _OPENING_SENTENCES) if _MAY_PLEAD.search(text) else ():
        if (plea := _PLEA.search(sentence)) and _OWN_PLEA.search(sentence[: plea.end()]):
            return not from_user or not substance_of(_PLEA.sub("", plain(text)))
    return False


def acknowledges(text: str) -> bool:
    return _ACKNOWLEDGEMENT.fullmatch(text.strip()) is not None


def adds_nothing(query: str, text: str) -> bool:
    """Of a turn that tells nothing: whether it gives no fact in passing either, as "Is my Volvo insured?" does."""
    if _ABOUT_ASKING.search(query):
        return False
    return not substance_of(_PLEA.sub("", plain(text))) - terms(plain(query)) - _ASKING_WORDS


def _sentences(text: str) -> Iterator[str]:
    return (plain(text[start:end]) for start, end in split_sentences(text))
