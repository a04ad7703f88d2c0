"""Decides where a model's claim stands among the others. Its label is advice, and dates still settle a clash."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from recite.domain.reconcile import SOLE, Stance

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_NEGATION = re.compile(
    r"\b(?:not|no|never|none|nothing|neither|nor|cannot|without|stopped|quit|dislikes?|hates?"
    r"|nicht|nie|kein\w*|ne|jamais|nunca|não|non|niet|geen|inte|ikke|не|нет)\b|n['’]t\b|[不没沒]|ない|ません|않"
)


class ShownClaim(NamedTuple):
    """A claim that a proposal can be labelled against. Its group, identity and stance are those of a `Mention`."""

    content: str
    plain: str
    """The content with contractions spelt out and numbers as digits."""
    speaker: str | None
    group: str
    identity: str
    stance: Stance


def same_speaker(a: str | None, b: str | None) -> bool:
    return (a or "").casefold() == (b or "").casefold()


def place(
    new: ShownClaim, label: str, target: ShownClaim | None, others: Iterable[ShownClaim]
) -> tuple[ShownClaim, bool]:
    """`new`, which comes in a group of its own, where it belongs. Also whether its label could be believed."""
    if target and not same_speaker(target.speaker, new.speaker):
        target = None
    rival = target if label == "changed" else None
    # The same words are the same claim whatever the label, or a repetition could retire what it repeats.
    for twin in others:
        alike = same_speaker(twin.speaker, new.speaker) and _words(twin.plain) == _words(new.plain)
        if alike and (rival is None or rival.group == twin.group):
            return _joined(new, twin), True
    if rival:
        # A denial clashes only with a value that holds what it denies.
        denied = rival.stance.value if rival.stance.negated else frozenset()
        return new._replace(group=rival.group, stance=Stance(denied | {SOLE, new.identity}, False)), True
    if label == "same" and target and could_be_same(new.plain, target.plain):
        return _joined(new, target), True
    return new, label == "unrelated"


def could_be_same(a: str, b: str) -> bool:
    """False if the numbers or the negation differ, or each has a name that the other lacks."""
    if sorted(_NUMBER.findall(a)) != sorted(_NUMBER.findall(b)):
        return False
    if len(_NEGATION.findall(a.casefold())) != len(_NEGATION.findall(b.casefold())):
        return False
    return not (_names(a) - set(_words(b)) and _names(b) - set(_words(a)))


def _joined(new: ShownClaim, other: ShownClaim) -> ShownClaim:
    return new._replace(group=other.group, identity=other.identity, stance=other.stance)


def _words(text: str) -> list[str]:
    """Only case, spacing and punctuation between words are dropped: C# is not C, and -5 is not 5."""
    words = (word.strip(".,;:!?\"'“”‘’。！") for word in unicodedata.normalize("NFKC", text).casefold().split())
    return [word for word in words if word]


def _names(text: str) -> set[str]:
    return {name for word in text.split()[1:] if word[0].isupper() and word != "I" for name in _words(word)}
