"""What was said before a message, as far back as its claims may reach for words to carry."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recite.domain.candidates import Span
from recite.domain.carrying import Carried
from recite.domain.spans import overlap
from recite.text.sentences import split_sentences

TURNS_BACK = 3
TURN_JOINT = " | "
WHOLE_QUESTION_CHARACTERS = 120


class Said(NamedTuple):
    """A message, or its end from `start` on."""

    message_id: str
    role: str
    speaker: str | None
    start: int
    text: str


def joined(turns: Sequence[Said]) -> str:
    return TURN_JOINT.join(turn.text for turn in turns)


def pieces_at(turns: Sequence[Said], spans: Sequence[Span]) -> Iterator[tuple[Carried, str]]:
    """Spans of the joined turns, as places in their messages, with their words.

    A sentence gives one piece at most. If it is a short question, that is all of it, since half a question says little.
    """
    at = 0
    for turn in turns:
        for start, end in split_sentences(turn.text):
            inside = [(a - at, b - at) for a, b in spans if overlap((a - at, b - at), (start, end))]
            is_question = turn.text[end - 1] == "?" and end - start <= WHOLE_QUESTION_CHARACTERS
            if inside and not is_question:
                start, end = max(inside[0][0], start), min(inside[-1][1], end)
            words = turn.text[start:end].partition("\n")[0].rstrip(",;: \r")
            if inside and any(map(str.isalnum, words)):
                yield Carried(turn.message_id, turn.start + start, turn.start + start + len(words)), words
        at += len(turn.text) + len(TURN_JOINT)
