"""Stored text as it stands in a line. It cannot end its quotes, its line or the fence, nor pass for an id."""

import json
import re

from recite.services.agent.short_ids import SHAPES
from recite.services.ask.packing import LONGEST_LABEL, SHORTEST_CUT

_ID_OPENING = re.compile(rf"\[(?= ?(?:{'|'.join(SHAPES.values())}))", re.IGNORECASE)
# Controls, and the marks that reorder a line on screen.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def quoted(text: str) -> str:
    flat = " ".join(_UNSEEN.sub(" ", text).split())
    return json.dumps(_ID_OPENING.sub("&#91;", flat).replace("<", "&lt;"), ensure_ascii=False)


def label(name: str) -> str:
    """The end of a long path or URL tells most."""
    return quoted(name if len(name) <= LONGEST_LABEL else "…" + name[1 - LONGEST_LABEL :])


def quoted_start(text: str, room: int) -> str | None:
    """As much of the text as fits in so many bytes, if that is enough to mean something."""
    length = min(len(text), room)
    while length >= SHORTEST_CUT:
        if len((start := quoted(text[:length] + "…")).encode()) <= room:
            return start
        length = length * 9 // 10
    return None
