"""Which part of a peer's memory a read may see."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recite.domain.clock import END_OF_TIME
from recite.domain.mentions import Mention
from recite.domain.reconcile import Statements
from recite.services.memory.cues import code
from recite.services.memory.view import MemoryView
from recite.store.keys import digest

NOW = END_OF_TIME - 1
"""After everything that was ever said, whatever its date."""


def opposed(view: MemoryView, claim_id: str) -> list[str]:
    """The claims, of any time, that cannot hold beside this one."""
    basis = view.claims[claim_id].basis
    connected = view.mentions.connected([basis])
    statements = Statements(connected)
    clashing = (each for each in connected if statements.clash(statements.of(each.key), statements.of(basis)))
    return sorted({each.claim_id for each in clashing if each.claim_id})


@dataclass(frozen=True)
class Scope:
    sessions: frozenset[str] = frozenset()
    """Hashes of labels, like `agent`. None given means all."""
    agent: str | None = None
    as_of: int = NOW
    excluded: str | None = None
    """A session whose excerpts are left out."""

    @classmethod
    def of(cls, session_id: str | None = None, agent_id: str | None = None, as_of: int | None = None) -> "Scope":
        sessions = frozenset([digest(session_id)] if session_id else [])
        return cls(sessions, digest(agent_id) if agent_id else None, NOW if as_of is None else as_of)

    def evidence(self, view: MemoryView, claim_id: str) -> list[Mention]:
        return [
            mention
            for mention in view.mentions.of(claim_id)
            if mention.said_at <= self.as_of
            and (not self.sessions or mention.session in self.sessions)
            and self.agent in (None, mention.agent)
        ]

    def attached(self, view: MemoryView) -> set[str]:
        """The sources that were attached to the peer's writes."""
        in_time = (each for each in view.attachments.values() if each.said_at <= self.as_of)
        return {each.source_id for each in in_time if not self.sessions or each.session in self.sessions}

    def covers(self, view: MemoryView, claim_id: str) -> bool:
        return not (self.sessions or self.agent) or bool(self.evidence(view, claim_id))

    def holds(self, view: MemoryView, claim_id: str) -> bool:
        """Whether the claim was held true at the time, even if in dispute."""
        facts = view.claim_facts.values[view.claims[claim_id].slot]
        return bool(facts["since"] <= self.as_of < facts["until"])

    def may_be_disputed(self, view: MemoryView, claim_id: str) -> bool:
        """Certain for the present. For an earlier time, `rivals` decides."""
        return self.holds(view, claim_id) and (self.as_of != NOW or view.claims[claim_id].state != "current")

    def rivals(self, view: MemoryView, claim_id: str) -> list[str]:
        """The claims that disputed this one at the time."""
        others = opposed(view, claim_id) if self.may_be_disputed(view, claim_id) else []
        return [other for other in others if self.holds(view, other)]

    def doubts(self, view: MemoryView, claim_id: str) -> list[str]:
        """The claims that hold, and that the reader was unsure whether this one replaced, or was replaced by."""
        own = view.mentions.of(claim_id)
        keys = {key for each in own for key, verdict in each.links if verdict == "unsure"}
        keys |= {
            other.key for each in own for other in view.mentions.of(each.key) if (each.key, "unsure") in other.links
        }
        names = {mention.claim_id or claim_id for key in keys if (mention := view.mentions.get(key))} - {claim_id}
        return sorted(name for name in names if self.holds(view, name) and self.covers(view, name))

    def claim_mask(self, view: MemoryView, *, superseded: bool = False) -> NDArray[np.bool_]:
        """Those that hold, and if asked those that a later statement replaced. Never what a person retired."""
        facts = view.claim_facts.values
        mask: NDArray[np.bool_] = view.claim_index.alive & (facts["since"] <= self.as_of)
        holds = self.as_of < facts["until"]
        if superseded:
            retired = (view.claims[name] for name in view.retired_terms)
            holds[[claim.slot for claim in retired if claim.state == "superseded" and not claim.frozen]] = True
        mask &= holds
        if self.sessions:
            slots = [view.claims[name].slot for session in self.sessions for name in view.mentions.claims_in(session)]
            mask &= np.isin(np.arange(len(mask)), slots)
        if self.sessions or self.agent:
            mask[mask] = [self.covers(view, view.claim_ids[slot]) for slot in np.flatnonzero(mask)]
        return mask

    def passage_mask(self, view: MemoryView) -> NDArray[np.bool_]:
        facts = view.passage_facts.values
        mask: NDArray[np.bool_] = view.passage_index.alive & (facts["said_at"] <= self.as_of)
        if self.sessions:
            mask &= np.isin(facts["session"], [code(session) for session in self.sessions])
        if self.excluded:
            mask &= facts["session"] != code(self.excluded)
        if self.agent:
            mask &= facts["agent"] == code(self.agent)
        return mask
