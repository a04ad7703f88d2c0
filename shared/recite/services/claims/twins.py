"""Finds the other claims that say what one says, since `infer: false` gives each message a claim of its own."""

import numpy as np

from recite.domain.proposals import same_speaker
from recite.domain.reconcile import Statements
from recite.domain.wording import words_of
from recite.services.memory.likeness import held_terms, telling_terms
from recite.services.memory.view import Memory
from recite.store.memory_items import CLAIM, ClaimItem


def twins_of(memory: Memory, claim: ClaimItem) -> list[str]:
    view = memory.view
    connected = view.mentions.connected([claim.basis])
    statements = Statements(connected)
    names = {each.claim_id or "" for each in connected if statements.of(each.key) == statements.of(claim.basis)}
    # Format 1 did not mark such claims as one statement, so they are known by their words.
    terms = telling_terms(claim.content)
    slots = np.flatnonzero(held_terms(view.claim_index, terms) == len(terms)) if terms else ()
    lengths = view.claim_index.lengths
    alike = (view.claim_ids[slot] for slot in slots if lengths[slot] == lengths[view.claims[claim.id].slot])
    for other in memory.fetch(ClaimItem, (CLAIM + name for name in alike)).values():
        if same_speaker(other.speaker, claim.speaker) and words_of(other.content) == words_of(claim.content):
            names.add(other.id)
    others = {name: view.claims[name] for name in sorted(names - {claim.id})}
    return [name for name, other in others.items() if not other.frozen and other.invalid_at == claim.invalid_at]
