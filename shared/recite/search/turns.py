"""Passages in the order in which they were said, with what is known of each besides its words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Labels are numbers made from their hashes. Days count from 1970.
PASSAGE_FACTS = np.dtype(
    [
        ("said_at", "i8"),
        ("utc_offset", "i4"),  # the speaker's, in seconds
        ("written", "i8"),
        ("position", "i4"),
        ("origin", "i8"),  # the message
        ("start", "i4"),
        ("session", "i8"),
        ("speaker", "i8"),  # the first word of the name
        ("from_user", "?"),
        ("held", "?"),
        ("linked", "?"),  # its echoes are stored
        ("imported", "?"),
        ("asks", "?"),
        ("ends_asking", "?"),
        ("names", "?"),  # holds a proper noun
        ("dated", "?"),  # says when something happened, which was from `first_day` to `last_day`
        ("first_day", "i4"),
        ("last_day", "i4"),
        ("agent", "i8"),
    ]
)
# `origin` and `start` say where a claim's words come from.
CLAIM_FACTS = np.dtype(
    [("since", "i8"), ("until", "i8"), ("origin", "i8"), ("start", "i4"), ("speaker", "i8"), ("kind", "i1")]
)
NOWHERE = -1


class Turns(NamedTuple):
    """A row for each live passage, and for each claim that lies in none, as a correction does."""

    facts: NDArray[Any]
    opens: NDArray[np.bool_]
    """Whether the row is the first of its session."""
    passage: NDArray[np.intp]
    """Each row's passage slot, or `NOWHERE`."""
    passage_row: NDArray[np.intp]
    claim_row: NDArray[np.intp]
    """With `passage_row`, each slot's row, or `NOWHERE`."""

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)


def arrange(
    passages: NDArray[Any], live_passages: NDArray[np.bool_], claims: NDArray[Any], live_claims: NDArray[np.bool_]
) -> Turns:
    """The order comes from the facts alone, and never from the slots."""
    slots = np.flatnonzero(live_passages)
    keys = ("start", "origin", "position", "written", "said_at", "session")
    slots = slots[np.lexsort([passages[key][slots] for key in keys])]
    facts = passages.take(slots)  # for records, many times quicker than indexing
    passage_row, claim_row = np.full(len(passages), NOWHERE), np.full(len(claims), NOWHERE)
    passage_row[slots] = np.arange(len(slots))
    claim_row[live_claims] = _homes(facts, claims.compress(live_claims))

    loose = np.flatnonzero(live_claims & (claim_row == NOWHERE))
    loose = loose[np.lexsort([claims[key][loose] for key in ("start", "origin", "since")])]
    claim_row[loose] = len(slots) + np.arange(len(loose))
    alone = np.zeros(len(loose), PASSAGE_FACTS)
    alone["said_at"], alone["speaker"], alone["from_user"] = claims["since"][loose], claims["speaker"][loose], True

    opens = np.ones(len(slots) + len(loose), np.bool_)
    opens[1 : len(slots)] = facts["session"][1:] != facts["session"][:-1]
    passage = np.concatenate([slots, np.full(len(loose), NOWHERE)])
    return Turns(np.concatenate([facts, alone]) if len(alone) else facts, opens, passage, passage_row, claim_row)


def joined(parts: Sequence[Turns]) -> Turns:
    """Several memories as one, with their rows and their slots end to end."""
    if len(parts) == 1:
        return parts[0]
    rows = np.cumsum([0, *(len(part.facts) for part in parts)])
    slots = np.cumsum([0, *(len(part.passage_row) for part in parts)])

    def shifted(field: str, starts: NDArray[np.intp]) -> NDArray[np.intp]:
        arrays = zip((getattr(part, field) for part in parts), starts, strict=False)
        return np.concatenate([np.where(array == NOWHERE, NOWHERE, array + start) for array, start in arrays])

    return Turns(
        np.concatenate([part.facts for part in parts]),
        np.concatenate([part.opens for part in parts]),
        shifted("passage", slots),
        shifted("passage_row", rows),
        shifted("claim_row", rows),
    )


def _homes(passages: NDArray[Any], claims: NDArray[Any]) -> NDArray[np.intp]:
    """For each claim, the last passage of its message that starts at or before it."""
    origins, starts = (np.concatenate([passages[key], claims[key]]) for key in ("origin", "start"))
    order = np.lexsort((starts, origins))
    is_passage = order < len(passages)
    latest = order[np.maximum.accumulate(np.where(is_passage, np.arange(len(order)), 0))]
    homes = np.empty(len(order), np.intp)
    homes[order] = np.where((latest < len(passages)) & (origins[latest] == origins[order]), latest, NOWHERE)
    return homes[len(passages) :]
