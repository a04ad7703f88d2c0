"""Gives rows of format 1 their kinds, echo links and days. No claim's state, words, id or revision changes."""

import numpy as np

from recite.services.memory.echoing import link_passages
from recite.services.memory.ledger import Ledger
from recite.services.memory.models import Models
from recite.services.memory.statements import kind_of
from recite.services.memory.view import Memory
from recite.services.runtime import Runtime
from recite.store.inbox_items import find_writes
from recite.store.log import Change
from recite.store.memory_items import PassageItem

ROWS_A_STEP = 40


def enrich(runtime: Runtime, models: Models, memory: Memory, change: Change) -> int:
    """Does some, and returns how many."""
    view, facts = memory.view, memory.view.passage_facts.values
    ledger = Ledger(runtime, memory, change, "", models.embed)
    if names := sorted(name for name, claim in view.claims.items() if claim.kind is None)[:ROWS_A_STEP]:
        for claim in map(ledger.claim, names):
            for mention in ledger.mentions(each.key for each in view.mentions.of(claim.id)):
                mention.categories = [kind_of(models.reader, mention.statement), *mention.categories]
                claim.categories = mention.categories if mention.sk == claim.basis else claim.categories
                change.put(mention, claim)
        return len(names)

    slots = np.flatnonzero(view.passage_index.alive & ~facts["held"])
    slots = slots[np.lexsort([facts[name][slots] for name in ("start", "position", "written", "said_at", "session")])]
    places = np.flatnonzero(~facts["linked"][slots])[:ROWS_A_STEP]
    passages = list(memory.fetch(PassageItem, (view.passage_keys[slots[place]] for place in places)).values())
    follows = {
        passage.message_id or "": view.passage_keys[slots[place - 1]].split("#")[2]
        for passage, place in reversed(list(zip(passages, places, strict=True)))
        if place and facts["session"][slots[place - 1]] == facts["session"][slots[place]]
    }
    link_passages(models, ledger, passages, follows)
    change.put(*passages)
    _add_offsets(ledger, change, passages)
    return len(passages)


def _add_offsets(ledger: Ledger, change: Change, passages: list[PassageItem]) -> None:
    """Format 1 kept the speaker's offset from UTC only with the write."""
    memory = ledger.memory
    writes = find_writes(memory.table, memory.namespace, (passage.event_id for passage in passages))
    offsets = {write.event_id: write.utc_offset for write in writes if write.utc_offset}
    for passage in (each for each in passages if each.event_id in offsets):
        passage.utc_offset = offsets[passage.event_id]
        for mention in ledger.mentions(each.key for each in memory.view.mentions.of(passage.message_id or "")):
            mention.utc_offset, claim = passage.utc_offset, ledger.claim(mention.claim_id or "")
            if claim.basis == mention.sk and claim.valid_at == claim.said_at:
                claim.utc_offset = mention.utc_offset
            change.put(mention, claim)
