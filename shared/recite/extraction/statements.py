"""A message to the statements in it that are worth keeping, each in words that stand alone."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby, pairwise

from recite.domain.candidates import Candidate, Span
from recite.domain.carrying import carrying
from recite.domain.spans import into_passages
from recite.extraction.context import Said, joined, pieces_at
from recite.extraction.own_words import own_words
from recite.providers.reader.port import Clause, Reader
from recite.text.credentials import MASK, mask_credentials
from recite.text.dates import resolve_dates
from recite.text.sentences import split_sentences, trimmed

# About what the reader takes at once.
WINDOW_CHARACTERS = 440
MIN_UNREAD_LETTERS = 4
_QUESTION_MARKS = ("?", "？", "؟")
_MASKED = re.compile(re.escape(MASK) + r"\S*")
_BULLETS = ("- ", "* ", "• ", "– ")


def extract(reader: Reader | None, message: Said, before: Sequence[Said], said_on: date) -> list[Candidate]:
    """Candidates in the order of the text. Their spans never overlap. `before` is the turns that led up to it."""
    own = own_words(message.text)
    previous, found = "".join(turn.text for turn in before[-1:] if _prompts(turn, message)), []
    for readable, sentences in _windows(reader, message.text, own):
        start, end = sentences[0][0], sentences[-1][1]
        if reader and readable:
            clauses = [
                each._replace(span=(start + each.span[0], start + each.span[1]))
                for each in reader.clauses(previous, own[start:end])
            ]
        else:
            clauses = [Clause(span, "fact", leans=False) for span in sentences if _is_statement(own[slice(*span)])]
        for clause in clauses:
            for span in _lines(own, clause.span, sentences):
                turns = [*before, _up_to(message, own, span[0])] if clause.leans else []
                found.append(_candidate(reader, own, clause._replace(span=span), turns, said_on))
        previous = ""
    # A question and its reply can add up to a credential that neither was alone.
    return [each for each in found if not each.carried or not mask_credentials(each.content)[1]]


def _up_to(message: Said, own: str, end: int) -> Said:
    start = max(end - WINDOW_CHARACTERS, 0)
    return message._replace(start=start, text=own[start:end])


def _prompts(turn: Said, message: Said) -> bool:
    """Whether the message could be a reply that only this turn explains."""
    return turn.role == "assistant" or (turn.speaker != message.speaker and "?" in turn.text)


def _windows(reader: Reader | None, text: str, own: str) -> Iterator[tuple[bool, list[Span]]]:
    """Runs of sentences, each in one script and with nothing blanked between them, and whether the reader knows it."""
    sentences = [piece for sentence in split_sentences(own) for piece in _around_masks(own, sentence)]
    gaps, marked = 0, []
    for (first, after), (start, end) in pairwise([(0, 0), *sentences]):
        gaps += text[after:start] != own[after:start] or MASK in own[first:after]
        marked.append(((gaps, bool(reader and reader.reads(own[start:end]))), (start, end)))
    for (_, readable), run in groupby(marked, lambda each: each[0]):
        yield from ((readable, each) for each in into_passages(own, (span for _, span in run), WINDOW_CHARACTERS))


def _around_masks(text: str, sentence: Span) -> Iterator[Span]:
    """What follows a masked credential is read apart, so that it is not taken for more of the same."""
    edges = [sentence[0], *(mask.end() for mask in _MASKED.finditer(text, *sentence)), sentence[1]]
    return (span for start, end in pairwise(edges) if (span := trimmed(text, start, end))[0] < span[1])


def _is_statement(sentence: str) -> bool:
    """Of a sentence that the reader cannot judge."""
    return sum(map(str.isalnum, sentence)) >= MIN_UNREAD_LETTERS and not sentence.endswith(_QUESTION_MARKS)


def _lines(text: str, clause: Span, sentences: list[Span]) -> Iterator[Span]:
    """The reader does not see line breaks, so a clause is cut at them here, and loses its bullet and its comma."""
    breaks = [gap for (_, end), (start, _) in pairwise(sentences) if "\n" in text[slice(*(gap := (end, start)))]]
    edges = [clause[0], *(edge for gap in breaks if clause[0] < gap[0] < clause[1] for edge in gap), clause[1]]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        words = text[start:end].rstrip(",;: ")
        bare = words[2:].lstrip() if words.startswith(_BULLETS) else words
        if any(map(str.isalnum, bare)):
            yield start + len(words) - len(bare), start + len(words)


def _candidate(reader: Reader | None, text: str, clause: Clause, turns: list[Said], said_on: date) -> Candidate:
    words = " ".join(text[slice(*clause.span)].split())
    pieces = list(pieces_at(turns, reader.carried(joined(turns), words))) if reader and turns else []
    dates = resolve_dates(words, said_on)
    when = ", ".join(dict.fromkeys(found.label for found in dates))
    return Candidate(
        *clause.span,
        content=carrying([piece for _, piece in pieces], f"{words} ({when})" if dates else words),
        kind=clause.kind,
        happened_at=dates[0].at if dates else None,
        carried=tuple(place for place, _ in pieces),
    )
