"""The claims that hold at one point in a walk through a peer's mentions, oldest first."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recite.domain.mentions import Mention
from recite.providers.reader.port import calibration
from recite.search.index import Index
from recite.search.top import top
from recite.services.memory.cues import speaker_code
from recite.services.memory.ledger import Ledger
from recite.services.memory.likeness import MAX_COMPARED, change_likeness
from recite.services.memory.models import Models
from recite.services.memory.view import searched_text
from recite.store.memory_items import MentionItem

# "Scrap that" is like nothing, and follows what it undoes.
LATEST = 2
MAX_FROM_OTHERS = 3


class StandingClaims:
    """A claim is known by its first mention. Slots run through the view's claims, and then those met on the walk."""

    def __init__(self, models: Models, ledger: Ledger, start: int, without: Collection[str]) -> None:
        self._models, self._ledger, self._view = models, ledger, ledger.memory.view
        facts, claims = self._view.claim_facts.values, self._view.claims
        self._retired = {name for name in self._view.retired_terms if claims[name].frozen} | set(without)
        self._live = self._view.claim_index.alive & (facts["since"] < start) & (facts["until"] >= start)
        self._live[[claims[name].slot for name in self._retired]] = False
        self._speakers, self._since = facts["speaker"], facts["since"].copy()
        self._met, self._keys = Index(), list[str]()
        self._slots: dict[str, int] = {}

    def nearest(self, item: MentionItem) -> list[str]:
        """The keys of the claims that the mention could replace or repeat."""
        likeness = change_likeness(
            item.statement, self._models.towards_earlier(item), (self._view.claim_index, self._met)
        )
        # The bar holds for the vectors that it was set on. With any others, the nearest are taken however far.
        near = self._live & (likeness >= calibration().change_likeness if self._models.has_own_vectors else True)
        own = self._speakers == speaker_code(item.speaker)
        chosen = [*self._best(near & own, likeness, MAX_COMPARED), *self._best(near & ~own, likeness, MAX_FROM_OTHERS)]
        latest = [each for each in self._latest(own) if each.session == item.mention().session]
        return list(dict.fromkeys([*map(self._key, chosen), *(each.key for each in latest)]))

    def pass_over(self, mention: Mention, *, repeats: bool, is_new: bool) -> None:
        """Takes in what the mention does: it ends claims, and it joins one or starts its own."""
        for key, verdict in mention.links:
            if (other := self._ledger.graph.get(key)) and (slot := self._slot(other)) is not None:
                repeats |= verdict == "same" and bool(self._live[slot])
                self._live[slot] &= verdict != "replaces" or mention.ties_with(other)
        if repeats or (mention.claim_id in self._retired and not is_new):
            return
        claim = None if is_new else self._view.claims.get(mention.claim_id or "")
        if claim and claim.basis == mention.key:
            self._live[claim.slot] = True
            return
        (item,) = self._ledger.mentions([mention.key])
        text = searched_text(item.speaker, item.wording)
        self._met.add(text, self._models.embed(text))
        self._keys.append(mention.key)
        self._slots[mention.key] = len(self._live)
        self._live, self._since = np.append(self._live, True), np.append(self._since, mention.said_at)
        self._speakers = np.append(self._speakers, speaker_code(item.speaker))

    def _best(self, allowed: NDArray[np.bool_], scores: NDArray[Any], count: int) -> list[int]:
        slots = np.flatnonzero(allowed)
        return list(slots[top(count, scores[slots], -self._since[slots])].tolist())

    def _latest(self, own: NDArray[np.bool_]) -> list[Mention]:
        newest = self._best(self._live & own, self._since, LATEST)
        # A write's claims share a date, and only their mentions know their order.
        slots = np.flatnonzero(self._live & own & (self._since >= self._since[newest[-1]])) if newest else ()
        return sorted(self._ledger.graph[self._key(int(slot))] for slot in slots)[-LATEST:]

    def _key(self, slot: int) -> str:
        stored = self._view.claim_ids
        return self._view.claims[stored[slot]].basis if slot < len(stored) else self._keys[slot - len(stored)]

    def _slot(self, mention: Mention) -> int | None:
        claim = self._view.claims.get(mention.claim_id or "")
        return self._slots.get(mention.key, claim.slot if claim else None)
