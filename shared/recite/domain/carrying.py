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


def without_carried(content: str, carried: Sequence[Carried], dropped: Container[Carried]) -> str:
    """`content` as `carrying` made it, less some of what it carries."""
    if not carried:
        return content
    kept, at = [], len(_OPENING)
    for piece in carried:
        if piece not in dropped:
            kept.append(content[at : at + piece.end - piece.start])
        at += piece.end - piece.start + len(_JOINT)
    return carrying(kept, content[at - len(_JOINT) + len(_CLOSING) :])
