"""Arithmetic on stretches of text, by code point."""

from collections.abc import Iterable, Iterator

from recite.domain.candidates import Span

PASSAGE_CHARACTERS = 700


def overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def without(text: str, hidden: Iterable[Span]) -> list[Span]:
    """The trimmed stretches of `text` outside `hidden`. Beside a cut, bare punctuation is left out."""
    cuts = sorted(hidden)
    if not cuts:
        return [(0, len(text))]
    stretches, at = [], 0
    for start, end in [*cuts, (len(text), len(text))]:
        piece = text[at : max(start, at)]
        if any(character.isalnum() for character in piece):
            lead = len(piece) - len(piece.lstrip(" \t\r\n.,;:!?"))
            stretches.append((at + lead, at + len(piece.rstrip())))
        at = max(at, end)
    return stretches


def into_passages(text: str, sentences: Iterable[Span], size: int = PASSAGE_CHARACTERS) -> Iterator[list[Span]]:
    """Runs of whole sentences, each short enough to embed and to quote."""
    passage: list[Span] = []
    for sentence in sentences:
        for piece in _pieces(text, sentence, size):
            if passage and piece[1] - passage[0][0] > size:
                yield passage
                passage = []
            passage.append(piece)
    if passage:
        yield passage


def _pieces(text: str, sentence: Span, size: int) -> Iterator[Span]:
    """A sentence that is too long for a passage is cut between words, where it has any."""
    start, end = sentence
    while end - start > size:
        limit = start + size
        space = text.rfind(" ", start + size // 2, limit)
        yield start, limit if space < 0 else space
        start = limit if space < 0 else space + 1
    yield start, end
