"""In a long conversation most turns only keep it going. The turns around one help to tell whether it says more."""

from collections.abc import Sequence
from math import log, log1p
from statistics import fmean
from typing import NamedTuple

from recite.extraction.rules.clauses import CAPTION, Clause
from recite.extraction.rules.labels import Label
from recite.extraction.rules.worth import Worth, substance_of
from recite.text.calendar_words import pattern
from recite.text.dates import RELATIVE_DATE

_MIN_TURNS = 8
# Past these, more turns or more text are no further evidence.
_MAX_TURNS = 40
_MAX_CHARACTERS = 600
_ADDRESSES = pattern(r"!|\b(?:you|your|yours|yourself)\b")
_SELF = pattern(r"\b(?:i|my|me|myself)\b")
_REACTS = pattern(r"(?:wow|oh|aw+|that|cool|nice|awesome|great|sounds|looks|congrat\w+)\b")
_PLANS = pattern(r"\b(?:i|we) (?:(?:am|are) \w+ing|will|want|plan|hope to|would love)\b")
_WEIGHTS = {
    "length": 7,
    "length against the others": 6,
    "length of the conversation": -15,
    "new words about the speaker": 4,
    "best clause": 1,
    "names a time": 7,
    "tells a plan": 4,
    "answers": 5,
    "asks": -4,
    "reacts": -6,
    "leaves the listener asking": -4,
}
_BAR = -9.5


class Remark(NamedTuple):
    clause: Clause
    text: str
    """In plain form."""
    label: Label | None
    worth: Worth


def worth_keeping(remarks: list[Remark], is_chatty: bool, turns: Sequence[str], position: int) -> list[Remark]:
    """`is_chatty` says that the turn also holds questions, requests or courtesies."""
    disclosures = [remark for remark in remarks if remark.worth.score > 0]
    if len(turns) < _MIN_TURNS or not remarks:
        return disclosures
    if not (is_chatty or len(disclosures) < len(remarks) or _ADDRESSES.search(turns[position])):
        return disclosures
    if sum(_WEIGHTS[sign] * amount for sign, amount in _signs(remarks, turns, position).items()) < _BAR:
        return [remark for remark in remarks if remark.worth.is_plain]
    own = [remark for remark in remarks if _SELF.search(remark.text) or "you" not in remark.text.lower()]
    return disclosures or sorted(own, key=lambda remark: remark.worth.score)[-1:]


def _signs(remarks: list[Remark], turns: Sequence[str], position: int) -> dict[str, float]:
    turn, before, after = turns[position], turns[:position][-_MAX_TURNS:], turns[position + 1 :]
    heard = frozenset[str]().union(*(substance_of(each[:_MAX_CHARACTERS]) for each in before))
    own = " ".join(remark.text for remark in remarks if _SELF.search(remark.text))
    return {
        "length": log(_length(turn)),
        "length against the others": log(_length(turn) / fmean(map(_length, turns))),
        "length of the conversation": log(min(len(turns), _MAX_TURNS)),
        "new words about the speaker": log1p(len(substance_of(own) - heard)),
        "best clause": max(0, *(remark.worth.score for remark in remarks)),
        "names a time": any(RELATIVE_DATE.search(remark.text) for remark in remarks),
        "tells a plan": any(_PLANS.search(remark.text) for remark in remarks),
        "answers": bool(before) and "?" in before[-1],
        "asks": "?" in turn,
        "reacts": bool(_REACTS.match(turn)),
        "leaves the listener asking": bool(after) and "?" in after[0],
    }


def _length(turn: str) -> int:
    return len(CAPTION.sub("", turn[:_MAX_CHARACTERS])) + 10
