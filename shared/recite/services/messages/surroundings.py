"""A write among the turns of its session, so that a message reads the same however the turns were batched."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recite.extraction.context import TURNS_BACK, Said
from recite.extraction.own_words import own_words
from recite.services.memory.cues import code
from recite.services.memory.excerpts import Censor
from recite.services.memory.scope import Scope
from recite.services.memory.view import Memory, read_memory
from recite.services.runtime import Runtime
from recite.store.inbox_items import WriteItem
from recite.store.keys import Namespace, digest
from recite.store.memory_items import PassageItem


class Surroundings(NamedTuple):
    """A message is represented by its last passage."""

    before: list[PassageItem]
    own: list[PassageItem]
    after: list[PassageItem]
    """Turns that were said later and arrived sooner."""
    last_words: str
    """What may be quoted of the turn before the write."""

    @property
    def turns(self) -> list[PassageItem]:
        return [*self.before, *self.own, *self.after]

    def leading_to(self, message_id: str) -> list[Said]:
        turns = self.turns
        place = next((place for place, turn in enumerate(turns) if turn.message_id == message_id), 0)
        return [
            Said(turn.message_id or "", turn.role, turn.speaker, turn.start, own_words(turn.text))
            for turn in turns[max(place - TURNS_BACK, 0) : place]
            if turn.role in ("user", "assistant")
        ]


def surroundings_of(
    runtime: Runtime, namespace: Namespace, write: WriteItem, passages: Sequence[PassageItem]
) -> Surroundings:
    own = list({passage.message_id: passage for passage in passages}.values())

    def look(memory: Memory) -> Surroundings:
        view, facts = memory.view, memory.view.passage_facts.values
        in_session = (facts["session"] == code(digest(write.session_id))) & ~facts["held"]
        slots = np.flatnonzero(view.passage_index.alive & in_session)
        slots = slots[np.lexsort([facts[name][slots] for name in ("start", "position", "written", "said_at")])]
        lasts = slots[np.diff(facts["origin"][slots], append=-1) != 0]
        said_at, written = facts["said_at"][lasts], facts["written"][lasts]
        is_before = (said_at < write.said_at) | ((said_at == write.said_at) & (written < write.written))
        sides = (lasts[is_before][-TURNS_BACK:], lasts[~is_before][:TURNS_BACK])
        stored = memory.fetch(PassageItem, (view.passage_keys[slot] for side in sides for slot in side))
        before, after = ([stored[view.passage_keys[slot]] for slot in side] for side in sides)
        return Surroundings(before, own, after, Censor(view, Scope()).excerpt(before[-1]).text if before else "")

    return read_memory(runtime, namespace.account, namespace.label, look)
