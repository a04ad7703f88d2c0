"""The ids that a model copies from one call to the next. Each is worked out from its item, so none is stored."""

import re
from typing import Literal

from recite.api.mem.notes import Note
from recite.domain.errors import Invalid, NotFound
from recite.services.memory.view import MemoryView
from recite.store.keys import digest

Kind = Literal["claim", "note", "message", "document", "core"]

DIGITS = 10
"""Of a hash. A guessed or mistyped id names one of a peer's 100,000 claims once in ten million tries."""
CHECK_DIGITS = 4
_HASH = f"[0-9a-f]{{{DIGITS}}}"
SHAPES: dict[Kind, str] = {
    "claim": f"c{_HASH}",
    "note": f"n[0-9]{{1,16}}-[0-9a-f]{{{CHECK_DIGITS}}}",
    "message": f"m{_HASH}",
    "document": f"d{_HASH}",
    "core": f"k{_HASH}",
}
UNKNOWN = "No item has that id. It may be gone already. Copy the id from a new search."


def short_id(letter: Literal["c", "m", "d", "k"], name: str) -> str:
    return letter + digest(name)[:DIGITS]


def note_short_id(note: Note) -> str:
    """Notes are numbered in sequence, so without the check a slip of one digit would name another."""
    return f"n{note.id}-{digest(f'{note.id} {note.created_at}')[:CHECK_DIGITS]}"


def bare(given: str) -> str:
    return given.strip().removeprefix("[").removesuffix("]").strip()


def kind_of(given: str) -> Kind:
    """An id of no known shape may still be a claim's full one."""
    return next((kind for kind, shape in SHAPES.items() if re.fullmatch(shape, bare(given).lower())), "claim")


def note_number(given: str) -> int:
    return int(bare(given)[1:].partition("-")[0])


def find_claim(view: MemoryView, given: str) -> str:
    """The full id of one of this peer's claims, in any state."""
    given = bare(given)
    names = [name for name, claim in view.claims.items() if not claim.earlier_wording_of]
    found = [given] if given in names else [name for name in names if short_id("c", name) == given.lower()]
    if not found:
        raise NotFound(UNKNOWN)
    if len(found) > 1:
        raise Invalid(f"That id is ambiguous: {len(found)} claims have it. Give the claim's full id, from the API.")
    return found[0]
