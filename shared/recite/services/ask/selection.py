"""The evidence in a selection of peers and sources, read as one."""

from collections.abc import Collection, Sequence
from itertools import zip_longest

from recite.api.v1.context import Options
from recite.services.ask.evidence import Evidence, current_claims, opening
from recite.services.ask.search import search
from recite.services.memory.scope import Scope
from recite.services.memory.view import Memory, MemoryView
from recite.services.runtime import Runtime
from recite.store.keys import Namespace, digest
from recite.store.memory_items import memory
from recite.store.source_items import sources

# No line of context is shorter, so this bounds the claims worth reading for a budget.
MIN_TOKENS_A_CLAIM = 8
MAX_CLAIMS = 1000


def select(
    runtime: Runtime,
    account: str,
    peer_ids: Sequence[str],
    scope: Scope,
    query: str | None,
    top_k: int,
    how: Options,
    source_ids: Collection[str] | None = (),
) -> Evidence:
    """Searches the peers, the sources attached to them, and `source_ids`, where None means every source.

    Without a query, the evidence is the current claims.
    """
    only_peer = peer_ids[0] if len(peer_ids) == 1 else None

    def look(opened: list[Memory]) -> Evidence | None:
        memories, library = opened[: len(peer_ids)], opened[len(peer_ids) :]
        if memories and not query:
            return _claims(memories, scope, min(how.max_tokens // MIN_TOKENS_A_CLAIM + 1, MAX_CLAIMS))
        attached = {source_id for each in memories for source_id in scope.attached(each.view)}
        if attached and not library:
            return None
        corpora = [(each, scope) for each in memories]
        for each in library:
            chosen = each.view.published if source_ids is None else each.view.published & {*source_ids, *attached}
            corpora += [(each, Scope(frozenset(map(digest, chosen)), as_of=scope.as_of))] if chosen else []
        if not corpora:
            return Evidence()
        return search(runtime, corpora, query, top_k, how.preset, only_peer) if query else opening(*corpora[0], top_k)

    def read(*library: Namespace) -> Evidence | None:
        namespaces = [*(memory(account, digest(peer_id)) for peer_id in peer_ids), *library]
        return runtime.replicas.read_many(namespaces, lambda: MemoryView(runtime.model), look)

    # Most peers have no attachment, and are answered without opening the account's sources.
    evidence = (read() if source_ids is not None and not source_ids else None) or read(sources(account))
    assert evidence is not None
    if not only_peer:
        # "I live in Oslo" says nothing among several peers unless it names one.
        for block, corpus in zip(evidence.blocks, evidence.corpora, strict=True):
            block.speaker = block.speaker or (peer_ids[corpus] if corpus < len(peer_ids) else None)
    return evidence


def _claims(memories: Sequence[Memory], scope: Scope, most: int) -> Evidence:
    """Peers take turns, so that a budget cuts each one's oldest claims."""
    parts = [current_claims(each, scope, -(-most // len(memories))) for each in memories]
    rounds = zip_longest(*(part.blocks for part in parts))
    taken = [(corpus, block) for blocks in rounds for corpus, block in enumerate(blocks) if block]
    conflicts = [dispute for part in parts for dispute in part.conflicts]
    return Evidence(
        blocks=[block for _, block in taken],
        corpora=[corpus for corpus, _ in taken],
        essential=sum(part.essential for part in parts),
        conflicts=conflicts,
        best_is_disputed=bool(conflicts) and not taken,
        withheld=any(part.withheld for part in parts),
        unreviewed={claim_id for part in parts for claim_id in part.unreviewed},
    )
