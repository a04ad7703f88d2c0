"""Finds the claims that a language model should compare new statements with."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest

import numpy as np

from recite.domain.proposals import ShownClaim, same_speaker
from recite.extraction.prompt import Turn
from recite.search.top import top
from recite.services.memory.comparing import is_shared
from recite.services.memory.excerpts import Censor
from recite.services.memory.likeness import change_likeness
from recite.services.memory.models import Models
from recite.services.memory.scope import Scope
from recite.services.memory.view import Memory, read_memory, searched_text
from recite.services.runtime import Runtime
from recite.store.keys import Namespace
from recite.store.memory_items import CLAIM, ClaimItem
from recite.text.dates import with_digits
from recite.text.sentences import split_sentences

MAX_SHOWN = 20
MAX_READ = 60
"""Another speaker's own facts are left out, so more are read than shown."""
LATEST = 5
PLAIN_CHARACTERS = 2000


def similar_claims(runtime: Runtime, namespace: Namespace, turns: Sequence[Turn]) -> list[ShownClaim]:
    """Superseded claims count, since a write may arrive late. What a person retired never reaches a model."""
    models, spoken = Models(runtime), [turn for turn in turns if turn.role == "user"]
    texts = (searched_text(turn.speaker, turn.text[a:b]) for turn in spoken for a, b in split_sentences(turn.text))
    vectors = {text: models.turned(models.embed_query(text)) for text in islice(dict.fromkeys(texts), MAX_READ)}

    def look(memory: Memory) -> list[ShownClaim]:
        view = memory.view
        live = np.array([claim.slot for claim in view.claims.values() if not claim.frozen], np.intp)
        since = view.claim_facts.values["since"][live]
        rankings = [
            live[top(MAX_READ, change_likeness(text, vector, [view.claim_index])[live], -since)]
            for text, vector in vectors.items()
        ]
        # A change need not resemble what it changes. After the latest claims, the sentences take turns.
        slots = chain(
            live[top(LATEST, since)], (slot for rank in zip_longest(*rankings) for slot in rank if slot is not None)
        )
        items = memory.fetch(
            ClaimItem, (CLAIM + view.claim_ids[slot] for slot in islice(dict.fromkeys(slots), MAX_READ))
        )
        censor, known = Censor(view, Scope()), list[ShownClaim]()
        for item in items.values():
            own = [same_speaker(item.speaker, turn.speaker) for turn in spoken]
            basis, content = view.mentions[item.basis], censor.content(item)
            if len(known) < MAX_SHOWN and ((shared := not all(own) and is_shared(models, content)) or any(own)):
                plain = with_digits(content[:PLAIN_CHARACTERS])
                known.append(
                    ShownClaim(content, plain, item.speaker, basis.group, basis.identity, basis.stance, shared)
                )
        return known

    return read_memory(runtime, namespace.account, namespace.label, look)
