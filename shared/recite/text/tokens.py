"""Text to search terms, the same way for documents and queries."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from recite.domain.normal import HONORIFIC, normalized
from recite.text.stems import stem
from recite.text.stop_words import STOP_WORDS

# Scripts whose words are not set off by spaces, or carry their particles with them.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]"
_TOKEN = regex.compile(
    r"(?P<run>\p{Han}+|\p{Hiragana}[\p{Hiragana}ー]*|[\p{Katakana}ー]+|\p{Hangul}+"
    r"|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+)"
    rf"|{_LETTER}+(?:(?:_+|['.\-]){_LETTER}+)*(?:(?:\+\+|#)(?!\p{{Latin}}))?"
    r"|\p{Extended_Pictographic}",
    regex.V1,
)
_PART = regex.compile(r"\d+(?:\.\d+)*|\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\d_.'\-]+")
_VERSION = regex.compile(r"v?(\d+(?:\.\d+)+)")
_CLITIC = regex.compile(r"'(?:s|d|m|ll|re|ve)$", regex.IGNORECASE)
_APOSTROPHE = regex.compile("[’‘ʼ´]")
# Accents, invisible characters and optional vowel signs. Marks that spell a word, as in Indic scripts and kana, stay.
# So does the breve of the Cyrillic short i, until the stemmer has seen the endings that it spells.
_IGNORED = regex.compile(
    r"[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u0640\p{Default_Ignorable_Code_Point}](?<![иИ]\u0306)"
)
# Normalising makes plain digits of raised ones and fractions, and 10³ is not 103.
_BESIDE_RAISED = regex.compile(r"(?<=\d)(?=\p{No})|(?<=\p{No})(?=\d)")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SEPARATORS = regex.compile(r"[_.'\-]")
_GRAPHEME = regex.compile(r"\X")

WORD = 1.0
FRAGMENT = 0.25
STOP = 0.0


class Term(NamedTuple):
    text: str
    weight: float
    """How much of a word the term stands for."""


def document_terms(text: str) -> list[Term]:
    """Stop words are among them, so that a query of nothing else can be answered."""
    return [term for token in _tokens(text) for term in _terms(token)]


def query_terms(text: str) -> dict[str, float]:
    """Each distinct term with its weight. Stop words count only as names ("ask Will") or when nothing else is left."""
    tokens = list(_tokens(text))
    capitals_mark_names = any(token[0].islower() for token in tokens)
    weights: dict[str, float] = {}
    for position, token in enumerate(tokens):
        word = token[0]
        capitalised = word[0].isupper() and (position > 0 or word[1:].isupper())
        is_name = capitals_mark_names and capitalised and _CLITIC.sub("", word) != "I"
        for term, weight in _terms(token):
            weights[term] = max(weights.get(term, STOP), weight or (WORD if is_name else STOP))
    return {term: weight for term, weight in weights.items() if weight} or dict.fromkeys(weights, WORD)


def _tokens(text: str) -> Iterator[regex.Match[str]]:
    spaced = _APOSTROPHE.sub("'", text).replace("\u200b", " ").replace(HONORIFIC, " ")
    spaced = spaced if spaced.isascii() else _BESIDE_RAISED.sub(" ", spaced)
    bare = _IGNORED.sub("", normalized("NFKD", spaced))
    return _TOKEN.finditer(normalized("NFC", bare))


def _terms(token: regex.Match[str]) -> tuple[Term, ...]:
    if token["run"]:
        return tuple(_run_terms(token[0]))
    # Only short words recur, and leaving the others out bounds the cache's size.
    return _word_terms(token[0]) if len(token[0]) <= 32 else _word_terms.__wrapped__(token[0])


@lru_cache(maxsize=20_000)
def _word_terms(word: str) -> tuple[Term, ...]:
    """A word's stem. A compound or identifier gives its parts too, and is joined so that every spelling meets."""
    word = _CLITIC.sub("", word)
    folded = _fold(word)
    if version := _VERSION.fullmatch(folded):
        numbers = version[1].split(".")
        series = [Term(".".join(numbers[:2]), FRAGMENT)] if len(numbers) > 2 else []
        return (Term(version[1], WORD), *series)
    if folded.endswith(("+", "#")):
        return (Term(folded, WORD),)
    parts = [] if folded in STOP_WORDS else _PART.findall(word)
    if len(parts) < 2:
        return (_stemmed(folded, WORD),)
    return (_stemmed(_SEPARATORS.sub("", folded), WORD), *(_stemmed(_fold(part), 1 / len(parts)) for part in parts))


def _fold(word: str) -> str:
    return word.casefold().translate(_STROKED)


def _stemmed(word: str, weight: float) -> Term:
    if word in STOP_WORDS:
        return Term(word, STOP)
    return Term(stem(word).replace("й", "и"), weight)


def _run_terms(run: str) -> Iterator[Term]:
    """Characters and their pairs stand in for words, weighted by how likely each is to be one in its script."""
    characters = _GRAPHEME.findall(run)
    script = unicodedata.name(run[0], "").partition(" ")[0]
    if script == "HIRAGANA":  # mostly particles and endings
        yield from (Term(gram, STOP) for gram in [*characters, *map("".join, pairwise(characters))])
        return
    for position, character in enumerate(characters):
        # A Korean word's stem comes first, and its particles after.
        may_be_word = script == "CJK" or (script == "HANGUL" and position == 0)
        weight = WORD if len(characters) == 1 else FRAGMENT if may_be_word else STOP
        yield Term(character, STOP if character in STOP_WORDS else weight)
    for position, pair in enumerate(pairwise(characters)):
        if script == "CJK":
            weight = (WORD, FRAGMENT, STOP)[sum(character in STOP_WORDS for character in pair)]
        elif script == "HANGUL":
            weight = FRAGMENT if position else WORD
        else:
            weight = max(FRAGMENT, 1 / (len(characters) - 1))
        yield Term("".join(pair), weight)
