"""Finds the claims that a model should compare new statements with."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest

import numpy as np

from recite.domain.proposals import ShownClaim, same_speaker
from recite.extraction.prompt import Turn
from recite.extraction.rules.grammar import plain
from recite.search.relevance import Query, relevance
from recite.search.top import top
from recite.services.memory.view import Memory, read_memory, searched_text
from recite.services.runtime import Runtime
from recite.store.keys import Namespace
from recite.store.memory_items import CLAIM, ClaimItem
from recite.text.sentences import split_sentences

MAX_SHOWN = 20
MAX_READ = 100
"""The view does not know a claim's speaker, so more are read than shown."""
LATEST = 5
PLAIN_CHARACTERS = 2000


def similar_claims(runtime: Runtime, namespace: Namespace, turns: Sequence[Turn]) -> list[ShownClaim]:
    """Superseded claims count, since a write may arrive late. What a person retired never reaches a model."""
    spoken = [turn for turn in turns if turn.role == "user"]
    texts = (searched_text(turn.speaker, turn.text[a:b]) for turn in spoken for a, b in split_sentences(turn.text))
    queries = [Query(text, runtime.embed_query(text)) for text in islice(dict.fromkeys(texts), MAX_READ)]

    def look(memory: Memory) -> list[ShownClaim]:
        view = memory.view
        allowed = np.zeros(len(view.claim_index), np.bool_)
        allowed[[claim.slot for claim in view.claims.values() if not claim.frozen]] = True
        rankings = []
        for query in queries:
            found = relevance(query, [(view.claim_index, allowed)])
            rankings.append(found.slot[top(MAX_READ, found.value)].tolist())
        # Every sentence gets its best match before any gets its second.
        slots = [slot for rank in zip_longest(*rankings) for slot in rank if slot is not None]
        # A change need not resemble what it changes: "I moved" may follow anything that was said lately.
        live = np.flatnonzero(allowed)
        latest = live[top(LATEST, view.claim_facts.values["since"][live])].tolist()
        chosen = islice(dict.fromkeys(chain(slots, latest)), MAX_READ)
        items = memory.fetch(ClaimItem, (CLAIM + view.claim_ids[slot] for slot in chosen)).values()
        theirs = (item for item in items if any(same_speaker(item.speaker, turn.speaker) for turn in spoken))
        known = []
        for item in islice(theirs, MAX_SHOWN):
            basis, words = view.mentions[item.basis], plain(item.content[:PLAIN_CHARACTERS])
            known.append(ShownClaim(item.content, words, item.speaker, basis.group, basis.identity, basis.stance))
        return known

    return read_memory(runtime, namespace.account, namespace.label, look)
