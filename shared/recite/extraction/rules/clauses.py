"""Finds what the speaker says in their own voice, and cuts it where one fact ends and the next begins."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from recite.extraction.rules.vocabulary import (
    AUXILIARY,
    CAPITAL,
    EMOJI,
    FINITE_VERB,
    LEAD_IN,
    PAST_VERB,
    PRESENT_VERB,
    REQUEST_VERB,
)
from recite.text.calendar_words import pattern
from recite.text.credentials import MASK
from recite.text.sentences import split_sentences, trimmed

_REPORTS = (
    r"(?:wrote|writes|said|says|told (?:me|us)|tells me|asked|replied|texted|messaged|claims|claimed|reads|thinks)"
)
CAPTION = pattern(r"\[(?:photo|image|picture|video|audio|file|attachment): [^\[\]\n]{0,500}\]")
"""It describes an attachment, and is nothing that the speaker says."""
_NOT_OWN_WORDS = pattern(
    r"(?m)<recite-evidence\b[\s\S]*?(?:</recite-evidence>|\Z)|(?P<fence>```|~~~)[\s\S]*?(?:(?P=fence)"
    r"|\Z)|^[ \t]{0,8}>.*"
    rf"|{CAPTION.pattern}"
    # A line that announces someone's words, or a text to work on, hides the paragraph after it.
    rf"|(?P<announcement>(?:(?<!\bI )\b{_REPORTS}|\b(?:translate|proofread|rewrite|summari[sz]e|(?:e-?mail|message"
    r"|letter|note) from)\b)"
    r"[^\n:.]{0,60}:)(?=\s)\s*+(?![\"'“‘«>`])(?:.+\n?)+"
)
_QUOTE = re.compile(
    r'"[^"]{1,600}"|“[^“”]{1,2000}”|«[^«»]{1,600}»|「[^「」]{1,600}」|(?<!\w)[\'‘]\w[^\n]{1,300}?[\'’](?!\w)'
)
_REPORTED = pattern(
    rf"(?<!\bI)(?<!\bwe)(?<!\bthat) {_REPORTS}(?:[:,]|(?: \w+){{0,3}}[:,]? [\"'“‘«]| (?:that|i|my|we"
    r"|s?he|they|it|the)\b)"
    r"|^according to\b|\b(?:people|they|everyone) (?:think|assume|say|believe)s? (?:that )?i\b"
    r"|^(?:his|her|their) (?:message|reply|words|e-?mail) (?:was|were):|[说說写寫]道?[:：]"
)
_UNREAL = pattern(
    r"^(?:imagine|suppose|supposing|pretend|assume|assuming|what if|let['’]?s (?:say|pretend|imagine|assume)|say,? i"
    r"|hypothetically|for example,? (?:say|if)|in theory|i wish|had i|were i|if only|in (?:my|the|a) (?:dream"
    r"|story|novel|game)|如果|假如)"
    r"|\b(?:just kidding|jk)\W*$"
)
_CONDITION = pattern(r"(?:if|unless|when(?:ever)?|once|until)\b")
_SUBORDINATE = pattern(r"\b(?:if|unless|whether|when(?:ever)?|wish|that|because)\b")
_ADVERBS = r"(?:(?:now|also|still|then|currently|recently|just|really|usually|never|these days),? ){0,2}"
_NEW_SUBJECT = (
    rf"{_ADVERBS}(?:(?:i|we)\b|(?:(?:my|our|the)(?: [\w'’]+){{1,3}}?|s?he|{CAPITAL}\w+(?: \d+)?) {_ADVERBS}"
    rf"(?:is|are|has|was|should|must|{PRESENT_VERB}s|moved)\b)"
)
_ASKING = r"(?:(?:can|could|would|do|did) (?:you|i)|what|how|which|where(?= (?:should|can|do))|any|please)\b"
_JOINT = pattern(
    rf"(?P<stop>;\s|；|(?<={re.escape(MASK)});? (?=i\b|my\b)| ?{EMOJI} ?(?=i\b|(?-i:My|We|Our)\b))"
    rf"|(?:,? (?:and|but|so|though|although)|,| [-–—]|—) ?(?<!\w)(?=(?P<subject>{_NEW_SUBJECT})|{_ASKING})"
    rf"|,? so (?={REQUEST_VERB}\b)"
    rf"|(?:,? (?:and|but)|,) (?P<verb>)(?={_ADVERBS}(?:(?:am|have|has|is|{PRESENT_VERB}s?|{PAST_VERB}|no longer"
    r"|do(?:es)?n['’]t) (?!and\b|or\b|of\b|is\b|are\b)\w))"
)
_HAS_VERB = pattern(rf"\b(?:i|we)(?:['’]\w+)? \w|\b{FINITE_VERB}|\w['’]s \w+ \w|{re.escape(MASK)}")
_COMPANION = pattern(r"(?:^|\b(?:that|when|and|but|so|week|day|year),? |, )(?:my|our) \w+(?: \w+)?$")
_SUBJECT = pattern(rf"(i|we|the user|(?:my|our) \w+|{CAPITAL}\w+)(?:['’](?:m|ve|re))? (?=\w)")
_GOVERNS_VERB = pattern(
    r"(?-i:\bto (?!the|an?\b)[a-z])|n['’]t\b|['’](?:ll|d)\b|\b(?:not|never|will|would|can|should|must)\b"
)
_CREDENTIAL_PHRASE = pattern(r"(?:,| with| using| at| via| and| \()(?:(?! with | using |,).){0,80}" + re.escape(MASK))
_LIST = pattern(
    r"(?P<stem>i(?: (?:really )?(?:like|love|enjoy|hate|dislike|drink)|(?:['’]?m| am) allergic to) )"
    r"(?P<items>(?-i:[a-z]+(?:, [a-z]+){0,8},? and [a-z]+))[.!]?"
)
_ITEM = re.compile(r"\b(?!and\b)[a-z]+")
_PAIR = pattern(
    r"\b(?:it|you|them|him|her|more|such)\b|and (?:chips|cheese|roll|tonic|white|blues|bass|butter|jelly"
    r"|vinegar|quiet)$"
)
_STARTS_WITH_AUXILIARY = pattern(rf"(?:{AUXILIARY}|what|how|why|where|who)\b")


class Clause(NamedTuple):
    start: int
    end: int
    words: str
    """As written, with the subject put back where it was shared with the clause before."""


def own_clauses(text: str) -> Iterator[Clause]:
    # Blanking keeps the length, and so the offsets.
    own = _NOT_OWN_WORDS.sub(_blanked, text)
    unquoted = _QUOTE.sub(lambda quote: '"' + "_" * (len(quote[0]) - 2) + '"', own)
    for start, end in split_sentences(own):
        start = _past_lead_in(unquoted, start, end)
        sentence = unquoted[start:end]
        is_quotation = sentence.startswith("_") or re.match(r'"_+(?:"(?! (?:is|was)\b)|$)', sentence)
        if is_quotation or _UNREAL.search(sentence):
            continue
        for first, last, subject in _cut(unquoted, start, end):
            if _REPORTED.search(unquoted[first:last]):
                break
            if credential := _CREDENTIAL_PHRASE.search(unquoted, first, last):
                last = credential.start()
            first, last = trimmed(own, _past_lead_in(unquoted, first, last), last)
            if first < last:
                yield from _listed(own, Clause(first, last, subject + " ".join(own[first:last].split())))


def _listed(text: str, clause: Clause) -> Iterator[Clause]:
    """One clause for each item of "I like tea and coffee", so that one item can be retired alone."""
    listing = _LIST.fullmatch(text, clause.start, clause.end)
    if not listing or _PAIR.search(listing["items"]):
        yield clause
        return
    first, *others = _ITEM.finditer(text, listing.start("items"), clause.end)
    yield Clause(clause.start, first.end(), listing["stem"] + first[0])
    yield from (Clause(item.start(), item.end(), listing["stem"] + item[0]) for item in others)


def _blanked(match: re.Match[str]) -> str:
    return (match["announcement"] or "").ljust(len(match[0]), "\n")


def _past_lead_in(text: str, start: int, end: int) -> int:
    lead_in = LEAD_IN.match(text, start, end)
    return lead_in.end() if lead_in else start


def _cut(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """Each clause's span, and the subject that it borrows."""
    borrowed = ""
    is_whole = _CONDITION.match(text, start, end) or _STARTS_WITH_AUXILIARY.match(text, start, end)
    for joint in _JOINT.finditer(text, start, end):
        left = borrowed + text[start : joint.start()]
        subject = _SUBJECT.match(left)
        if not joint["stop"]:
            if is_whole or len(left) > 400 or not _HAS_VERB.search(left) or _COMPANION.search(left):
                continue
            if _SUBORDINATE.search(left) and "but" not in joint[0] and (joint["subject"] or joint["verb"] == ""):
                continue
            if joint["verb"] == "" and (not subject or (_GOVERNS_VERB.search(left) and "but" not in joint[0])):
                continue
        yield start, joint.start(), borrowed
        borrowed = (
            f"{subject[1]} " if subject and joint["verb"] == "" and not re.match(FINITE_VERB, left.lower()) else ""
        )
        start = joint.end()
    yield start, end, borrowed
