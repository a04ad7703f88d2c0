"""The earlier words that a claim carries so that it stands alone, as in "(re: Zod or Yup?) the first one"."""

from collections.abc import Container, Sequence
from typing import NamedTuple

_OPENING, _JOINT, _CLOSING = "(re: ", " … ", ") "


class Carried(NamedTuple):
    """Where the words were said. They themselves stand in the claim's content, unchanged."""

    message_id: str
    start: int
    end: int


def carrying(pieces: Sequence[str], statement: str) -> str:
    return _OPENING + _JOINT.join(pieces) + _CLOSING + statement if pieces else statement


def carried_words(content: str, carried: Sequence[Carried]) -> list[str]:
    """The words of each piece, in `content` as `carrying` made it."""
    words, at = [], len(_OPENING)
    for piece in carried:
        words.append(content[at : at + piece.end - piece.start])
        at += piece.end - piece.start + len(_JOINT)
    return words


def without_carried(content: str, carried: Sequence[Carried], dropped: Container[Carried]) -> str:
    words = carried_words(content, carried)
    kept = [each for piece, each in zip(carried, words, strict=True) if piece not in dropped]
    return carrying(kept, content[len(carrying(words, "")) :])
