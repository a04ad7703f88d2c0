"""Cutting a text into the passages that each get a vector."""

from itertools import pairwise

import regex

from recite.domain.spans import into_passages
from recite.text.sentences import split_sentences
from recite.text.tokens import document_terms, query_terms

MAX_PASSAGES = 24
_WHOLE_CHARS = 600
_MIN_CHARS = 60
_EXCERPT_CHARS = 700
_PIECE_CHARS = 400


def passages(text: str) -> list[str]:
    """The text's opening as a whole, then its sentences, so that one fact in a chatty note keeps its own meaning.

    The sentences of a long text are joined into larger passages, and past that an even sample stands for the rest.
    """
    size = min(max(_MIN_CHARS, len(text) // (MAX_PASSAGES - 1)), _WHOLE_CHARS // 2)
    parts: list[str] = []
    spans = (
        span
        for sentence in split_sentences(text)
        for run in into_passages(text, [sentence], _PIECE_CHARS)
        for span in run
    )
    for piece in (text[start:end] for start, end in spans):
        if parts and len(parts[-1]) < size:
            parts[-1] += " " + piece
        else:
            parts.append(piece)
    if len(parts) > 1 and len(parts[-1]) < _MIN_CHARS // 2:
        parts[-2:] = [" ".join(parts[-2:])]
    if len(parts) <= 1:
        return parts
    if len(parts) >= MAX_PASSAGES:
        parts = [parts[i * (len(parts) - 1) // (MAX_PASSAGES - 2)] for i in range(MAX_PASSAGES - 1)]
    return [text.strip()[:_WHOLE_CHARS], *parts]


def excerpt(text: str, query: str, length: int = _EXCERPT_CHARS) -> str | None:
    """The text if it is within `length`, or else its stretch with most of the query's terms, if it has any."""
    if len(text) <= length:
        return text
    wanted, halves = (
        query_terms(query).keys(),
        regex.findall(rf"(?s)\S.{{0,{length // 2 - 1}}}(?=\s|$)|\S{{1,{length // 2}}}", text),
    )
    held = [wanted & {term.text for term in document_terms(half)} for half in halves]
    # Stretches overlap by half, so that a cut through the answer leaves it whole in the next.
    counts = [len(first | second) for first, second in pairwise([*held, set()])]
    if not any(counts):
        return None
    start = counts.index(max(counts))
    return " ".join(halves[start : start + 2])
