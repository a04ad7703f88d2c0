"""Splits a write into requests that a model can answer in one reply."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date

from recite.domain.spans import into_passages
from recite.extraction.prompt import Turn
from recite.text.sentences import split_sentences

REQUEST_CHARACTERS = 3000
"""Of what users said. A reply repeats much of it twice, so this bounds the reply too."""
REQUEST_TURNS = 20
CONTEXT_CHARACTERS = 500


def into_requests(messages: Iterable[Turn], days: Mapping[int, date]) -> Iterator[list[Turn]]:
    """Each request has something that a user said, and what led up to it as context.

    `days` is by position. A model is told one date, so a request holds what users said on one day.
    """
    request: list[Turn] = []
    before: Turn | None = None
    for turn in (part for message in messages for part in _parts(message)):
        if turn.role == "user":
            spoken = [len(each.text) for each in request if each.role == "user"]
            is_full = sum(spoken) + len(turn.text) > REQUEST_CHARACTERS or len(spoken) == REQUEST_TURNS
            if is_full or (request and days[request[-1].position] != days[turn.position]):
                yield request
                request = []
            if before and not (request and before.role == "user"):
                role = "earlier" if before.role == "user" else before.role
                request.append(before._replace(role=role, text=before.text[-CONTEXT_CHARACTERS:]))
            request.append(turn)
        before = turn
    if request:
        yield request


def _parts(message: Turn) -> Iterator[Turn]:
    """System and tool messages are not sent, and a long user message is cut between sentences."""
    if message.role == "assistant":
        yield message
    elif message.role == "user":
        parts: list[tuple[int, int]] = []
        for passage in into_passages(message.text, split_sentences(message.text)):
            fits = parts and passage[-1][1] - parts[-1][0] <= REQUEST_CHARACTERS
            parts.append((parts.pop()[0] if fits else passage[0][0], passage[-1][1]))
        yield from (message._replace(start=start, text=message.text[start:end]) for start, end in parts)
