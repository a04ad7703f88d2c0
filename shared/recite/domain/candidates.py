"""What an extractor proposes. It labels statements, and `reconcile` decides what they do to each other."""

from dataclasses import dataclass
from typing import Literal, get_args

from recite.domain.carrying import Carried

Span = tuple[int, int]
"""Start and end in code points, as a slice takes them."""

Kind = Literal["identity", "constraint", "instruction", "preference", "relation", "decision", "plan", "event", "fact"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Candidate:
    start: int
    end: int
    content: str
    """The claim in words that stand alone. `start` and `end` mark what it rests on."""
    kind: Kind = "fact"
    happened_at: int | None = None
    carried: tuple[Carried, ...] = ()
