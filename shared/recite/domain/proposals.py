"""Decides where a model's claim stands among the others. Its label is advice, and dates still settle a clash."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from recite.domain.mentions import Stance
from recite.domain.reconcile import SOLE
from recite.domain.wording import numbers_in, words_of

_NEGATION = re.compile(
    r"\b(?:not|no|never|none|nothing|neither|nor|cannot|without|stopped|quit|dislikes?|hates?"
    r"|nicht|nie|kein\w*|ne|jamais|nunca|não|non|niet|geen|inte|ikke|не|нет)\b|n['’]t\b|[不没沒]|ない|ません|않"
)


class ShownClaim(NamedTuple):
    """A claim that a proposal can be labelled against. Its group, identity and stance are those of a `Mention`."""

    content: str
    plain: str
    """The content with its numbers as digits."""
    speaker: str | None
    group: str
    identity: str
    stance: Stance
    shared: bool = False
    """Whether it is about a group or the world, so that any speaker can change it."""


def same_speaker(a: str | None, b: str | None) -> bool:
    return (a or "").casefold() == (b or "").casefold()


def place(
    new: ShownClaim, label: str, target: ShownClaim | None, others: Iterable[ShownClaim]
) -> tuple[ShownClaim, bool]:
    """`new`, which comes in a group of its own, where it belongs. Also whether its label could be believed."""
    if target and not (target.shared or same_speaker(target.speaker, new.speaker)):
        target = None
    rival = target if label == "changed" else None
    # The same words are the same claim whatever the label, or a repetition could retire what it repeats.
    for twin in others:
        alike = same_speaker(twin.speaker, new.speaker) and words_of(twin.plain) == words_of(new.plain)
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
    if numbers_in(a) != numbers_in(b):
        return False
    if len(_NEGATION.findall(a.casefold())) != len(_NEGATION.findall(b.casefold())):
        return False
    return not (_names(a) - set(words_of(b)) and _names(b) - set(words_of(a)))


def _joined(new: ShownClaim, other: ShownClaim) -> ShownClaim:
    return new._replace(group=other.group, identity=other.identity, stance=other.stance)


def _names(text: str) -> set[str]:
    return {name for word in text.split()[1:] if word[0].isupper() and word != "I" for name in words_of(word)}
