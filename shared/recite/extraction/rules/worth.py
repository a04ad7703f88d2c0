"""Tells a statement that is worth remembering from conversation."""

import re
from typing import NamedTuple

from recite.extraction.rules.grammar import terms
from recite.extraction.rules.labels import Label
from recite.extraction.rules.vocabulary import AUXILIARY, REQUEST_VERB, SMALL_TALK
from recite.text.calendar_words import WEEKDAY, pattern
from recite.text.credentials import MASK

_SMALL_TALK = terms(SMALL_TALK)
_QUESTION = pattern(
    rf"[?？؟][\W_]*$|^¿|[吗嗎呢]\W*$|^(?!do not|have (?:a|\d)){AUXILIARY}(?: not)? (?:you|i|we|it"
    r"|there|s?he|they|the|this|that|my)\b"
    rf"|^(?:what|how|why|where|who|which|when)(?: (?:many|much|time|about))? (?:{AUXILIARY}|to|an?)\b|^any \w+s\b"
)
_CODE = re.compile(
    r"^(?:\$ |(?:import|def|class|const|let|var|export|sudo|git|npm|pip|curl|cd|return|SELECT|INSERT|Traceback)\b)"
    r"|^from \S+ import|^File \"|^\w+Error\b|^[\w.\[\]]+ ?[+:]?= ?\S|^[\w.]+\(|^[{}<\[]|[{}:]$|^\S+://\S+$|^\w+\":"
)
_STANDING = pattern(
    r"^(?:please )?(?:always|never(?! mind| give up| been)|call me|do not ever)\b|\b(?:from now on"
    r"|going forward)\b|^(?:in (?:the )?future"
    r"|by default)\b|^(?:if|when(?:ever)?|every time|unless)\b.*, (?:please |always |never )*"
    rf"(?!let me|feel free){REQUEST_VERB}\b|^you (?:should|must) (?:always|never)"
    r"|\bi (?:want|need|would like) you to (?:always|never)"
    r"|^(?:please )?(?:use|prefer|avoid|do not \w+)\b.*(?:, not | instead of |\b(?:in|for) (?:all|every) "
    rf"|\bon (?:{WEEKDAY}|weekend)s)"
    r"|^(?:please )?(?:do not (?:use|include|call|mention|suggest|recommend)|(?:reply|respond|answer) (?:to me )?in"
    r"|keep (?:\w+ )?(?:answers|replies|responses))\b(?!.*\b(?:this|that|it|today)\b)"
)
_REQUEST = pattern(
    rf"^(?:(?:please|pl[sz]|kindly|then|also|first|next),? )*{REQUEST_VERB}\b(?!(?: \w+)? (?:is|are|should|must|has|was"
    r"|\w+s (?:at|on)|\d+ \w+s)\b"
    r"| \d+ \w+ed\b|-)|^i (?:need|want|would like) an? (?:\w+ )?(?:summary|file|list|draft|table|translation"
    r"|script|poem|haiku|joke|recipe)\b"
    r"|^please\b|^let'?s\b|^i (?:(?:want|need|would like) (?:you to|(?:some |your )?(?:help|advice))"
    r"|was wondering|wonder"
    r"|have a (?:quick )?question)|^(?:请|請|帮我|幫我)|ください\W*$"
)
_PASSING = pattern(
    r"\b(?:step|stage|page|line|attempt|batch|epoch) \d+ (?:of|out of|/) ?\d+|\b\d+ ?(?:%|percent) (?:done|complete)"
    r"|\b(?:on|at) step \d"
    r"|^(?:the |my |our )?(?:\w+ )?(?:job|build|tests?|task|script|download|upload|deploy(?:ment)?"
    r"|process|pipeline|migration)"
    r" (?:(?:is|are) (?:running|pending|loading|queued|failing|passing|done|finished|stuck|in progress|at \d|halfway)"
    r"|(?:has )?(?:failed|passed|finished|crashed|completed)\b)"
    r"|^i am (?:so |a bit |very )?(?:tired|hungry|bored|busy|back|here|ready|done|confused|waiting|on my way|not sure)"
    r"(?:$| today| for)|^(?:brb|be right back|hold on|1 (?:moment|sec))"
)
_SUPPOSED = pattern(
    r"^(?:if|unless)\b(?!.*\b(?:should|must|always|never)\b)|\b(?:would|could)\b.*\bif\b|^(?:maybe|perhaps)\b"
)
_WOULD = pattern(r"\bwould\b(?! like)")
_COURTESY = pattern(
    r"^(?:thanks?|congrat\w+|good luck|glad|sorry|hi|hey|hello|(?:good|great|nice) (?:to|job|work)"
    r"|sounds|looks|hope|can not wait|(?:no (?:worries|problem|doubts?)|(?:i )?got it|of course"
    r"|sure thing)(?=,? \w+$|$)"
    r"|i (?:hope|bet|agree|appreciate|am (?:so )?(?:glad|sorry|sure|here)))\b"
    r"|^(?:你好|您好|谢谢|謝謝|早上好|再见|好的|こんにちは|こんばんは|おはよう|ありがとう|안녕|감사)\w{0,7}$"
)
# What marks a clause as a disclosure, or as a reaction to the conversation. Each word of substance adds one more.
_SIGNS = [
    (pattern(source), weight)
    for source, weight in (
        (r"\b(?:i|my|me|myself)\b", 5),
        (r"^(?:we|our)\b", 1),
        (r"\b(?:i|we) (?:have )?(?:\w+ed|went|got|had|took|made|been|met|saw|won|ran|bought|found|lost|did)\b", 3),
        (r"\b(?:should|must)\b(?! (?:be|have|feel)\b)|\d", 1),
        (r"\b(?:you|your|yours|yourself)\b", -4),
        (r"^(?:it|that|this|they|those|these|there|here|such|so|what)\b", -1),
        (r"\b(?:it|that|them|us)\b", -1),
        (r"\b(?:will|would|can|could|might|gonna)\b", -1),
        (
            r"^i (?:am )?(?:so )?(?:think|know|guess|understand|see|feel|believe|will|would|should|need to|get|must"
            r"|going to|looking forward|excited|happy)\b",
            -3,
        ),
    )
]
_ANCHORED = pattern(r"^(?:i|my|our) |\d|\b(?:should|must)\b")
_VAGUE = pattern(r"\b(?:your?|yours|yourself|it|that|this|they|them|these|those|so|such|will|would|could|how|what)\b")
_MAX_SUBSTANCE = 5
_MAX_SMALL_TALK = 3


class Worth(NamedTuple):
    score: int
    """Above zero, the clause reads as a disclosure."""
    is_plain: bool
    """A bare fact or a rule, which is kept whatever surrounds it."""


def is_question(text: str) -> bool:
    return _QUESTION.search(text) is not None


def substance_of(text: str) -> frozenset[str]:
    return terms(text) - _SMALL_TALK


def worth_of(clause: str, text: str, label: Label | None) -> Worth | None:
    """None for what is no statement at all. `text` is the clause in plain form."""
    if MASK in clause or is_question(text) or _CODE.search(clause) or _PASSING.search(text):
        return None
    words = terms(text)
    substance, small_talk = len(words - _SMALL_TALK), len(words & _SMALL_TALK)
    score = min(substance, _MAX_SUBSTANCE) - min(small_talk, _MAX_SMALL_TALK)
    score += sum(weight for sign, weight in _SIGNS if sign.search(text)) - 2 * ("!" in clause)
    if _STANDING.search(text) and substance and not _WOULD.search(text):
        return Worth(max(score, 1), is_plain=True)
    if _REQUEST.search(text) or _SUPPOSED.search(text) or _COURTESY.search(text):
        return None
    if label and _is_definite(label, substance):
        return Worth(max(score, 1), is_plain=True)
    if not substance:
        return None
    is_anchored = small_talk <= 1 and bool(_ANCHORED.search(text))
    is_bare = not small_talk and (not text.isascii() or (substance > 1 and "!" not in clause))
    score -= len(text.split()) < 2
    return Worth(score, is_plain=score > 0 and (is_anchored or is_bare) and not _VAGUE.search(text))


def _is_definite(label: Label, substance: int) -> bool:
    """Nearly any verb makes a habit. Other labels, and denials, come only from statements of fact."""
    is_loose = re.search(r"\b(?:habit|likes|count):", label.topic)
    return not is_loose or (label.negated and substance > 0)
