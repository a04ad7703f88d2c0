"""The evidence in a selection of peers and sources, read as one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from recite.api.v1.context import Options
from recite.services.ask.evidence import Evidence, current_claims, opening
from recite.services.ask.search import search
from recite.services.memory.catalogue import tags_of
from recite.services.memory.citing import add_source_metadata
from recite.services.memory.scope import Scope
from recite.services.memory.view import Memory, MemoryView
from recite.services.runtime import Runtime
from recite.store.keys import digest
from recite.store.memory_items import memory
from recite.store.source_items import HAS_PRIVATE, sources

# No line of context is shorter, so this bounds the claims worth reading for a budget.
MIN_TOKENS_A_CLAIM = 8
MAX_CLAIMS = 1000


@dataclass(frozen=True)
class Sources:
    """Which sources are searched, besides those attached to the peers."""

    shared: bool = False
    """Whether all the shared ones are."""
    private_of: Collection[str] = ()
    """The peers whose private ones all are."""
    named: Collection[str] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """Narrows them all, attached ones too."""


def select(
    runtime: Runtime,
    account: str,
    peer_ids: Sequence[str],
    scope: Scope,
    query: str | None,
    top_k: int,
    how: Options,
    wanted: Sources,
    owner: str | None = None,
) -> Evidence:
    """Searches the peers and sources. `owner` is a peer whose private sources are in reach, and whose memory is not.

    Without a query, the evidence is the current claims.
    """
    only_peer = peer_ids[0] if len(peer_ids) == 1 else None
    whole = {sources(account, digest(each)) for each in wanted.private_of} | (
        {sources(account)} if wanted.shared else set()
    )
    tags = tags_of(wanted.metadata)
    # Most peers have no source, and are answered without opening any. Looking at their memories tells which have.
    libraries = {sources(account)} if wanted.shared or wanted.named else set()
    libraries |= {sources(account, digest(owner))} if owner else set()

    def look(opened: list[Memory]) -> Evidence | None:
        memories = opened[: len(peer_ids)]
        if memories and not query:
            return _claims(memories, scope, min(how.max_tokens // MIN_TOKENS_A_CLAIM + 1, MAX_CLAIMS))
        attached = {source_id for each in memories for source_id in scope.attached(each.view)}
        libraries.update(
            sources(account, each.namespace.label) for each in memories if each.head.counts.get(HAS_PRIVATE)
        )
        libraries.update([sources(account)] if attached else [])
        if len(opened) < len(memories) + len(libraries):
            return None
        corpora = [(each, scope) for each in memories]
        for each in opened[len(memories) :]:
            chosen = each.view.catalogue.choose(None if each.namespace in whole else {*wanted.named, *attached}, tags)
            corpora += [(each, Scope(frozenset(map(digest, chosen)), as_of=scope.as_of))] if chosen else []
        if not corpora:
            return Evidence()
        found = search(runtime, corpora, query, top_k, how.preset, only_peer) if query else opening(corpora, top_k)
        for number in range(len(memories), len(corpora)):
            blocks = (block for block, corpus in zip(found.blocks, found.corpora, strict=True) if corpus == number)
            add_source_metadata(corpora[number][0], [each for block in blocks for each in block.citations])
        return found

    evidence = None
    while evidence is None:
        namespaces = [*(memory(account, digest(peer_id)) for peer_id in peer_ids), *sorted(libraries)]
        evidence = runtime.replicas.read_many(namespaces, lambda: MemoryView(runtime.model), look)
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
