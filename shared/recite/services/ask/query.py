"""One question over any selection of peers, sessions and sources."""

import uuid
from collections.abc import Sequence

from recite.api.v1.access import AUDIENCE
from recite.api.v1.basics import to_ms
from recite.api.v1.context import Options
from recite.api.v1.query import MAX_LABELS, ClassicQuery, ModalQuery
from recite.api.v1.query_replies import ClassicResult, Operation, QueryResult, Usage
from recite.domain.access import Caller
from recite.domain.errors import Invalid
from recite.services.ask.context import judge, missing_models, require_own_sessions
from recite.services.ask.quoting import Footnotes, classic_answer, classic_hits, gaps, packed_context
from recite.services.ask.selection import Sources, select
from recite.services.ask.writes import MissingWrites, missing_writes
from recite.services.memory.scope import NOW, Scope
from recite.services.messages.labels import peers_in, require_workspace
from recite.services.runtime import Runtime
from recite.services.sources.records import require_sources
from recite.store.keys import digest

# Enough for the most results, so that only `limit` cuts a classic reply.
CLASSIC_TOKENS = 100_000
NO_AUDIENCES = "audience changes nothing: an account has one audience."
AGENT_UNUSED = "agent_id narrows only peers and sessions, and none was selected."


def run_query(runtime: Runtime, caller: Caller, asked: ModalQuery | ClassicQuery) -> QueryResult | ClassicResult:
    return _modal(runtime, caller, asked) if isinstance(asked, ModalQuery) else _classic(runtime, caller, asked)


def _classic(runtime: Runtime, caller: Caller, asked: ClassicQuery) -> ClassicResult:
    caller.require("query")
    account, own = caller.confined().account, caller.peer_id
    wanted = Sources(True, [own] if own else [], metadata=asked.source_metadata)
    evidence = select(runtime, account, [], Scope(), asked.query, asked.limit, Options(), wanted, own)
    found = judge(evidence, CLASSIC_TOKENS, MissingWrites(), missing_models(runtime, "efficient")).reply
    hits = classic_hits(found.blocks, asked.evidence_limit)
    return ClassicResult(
        generated_at=runtime.clock(),
        query=asked.query,
        answer=classic_answer(found.status, hits[: evidence.essential]),
        results=hits,
        warnings=found.warnings,
    )


def _modal(runtime: Runtime, caller: Caller, asked: ModalQuery) -> QueryResult:
    if not (asked.selects_memory and not asked.source_ids and "memory.read" in caller.scopes):
        caller.require("query")
    require_workspace(asked.workspace)
    started, account = runtime.clock(), caller.confined().account
    peer_ids = _peers(runtime, caller.confined(), asked)
    # Every query of a bound key is its peer's, also one that selects no memory.
    owner = None if peer_ids else caller.peer_id
    owners = [owner] if owner else peer_ids
    named = require_sources(runtime, account, asked.source_ids, owners)
    selects_all = not (named or asked.selects_memory)
    wanted = Sources(selects_all, owners if selects_all else asked.peer_ids, named, asked.source_metadata)
    missing = missing_writes(runtime, account, peer_ids)
    evidence = select(runtime, account, peer_ids, _scope(asked), asked.query, asked.top_k, asked, wanted, owner)
    found, cut = judge(
        evidence, asked.max_tokens, missing, missing_models(runtime, asked.preset) if asked.query else []
    )

    notes = Footnotes()
    units = [notes.evidence(block) for block in found.blocks]
    conflicts = [notes.conflict(dispute) for dispute in found.conflicts]
    context = None if asked.mode == "evidence" else packed_context(found)
    unused = {NO_AUDIENCES: asked.audience != AUDIENCE, AGENT_UNUSED: asked.agent_id and not asked.selects_memory}
    usage = Usage(elapsed_ms=runtime.clock() - started, context_characters=len(context.text) if context else 0)
    return QueryResult(
        requested_preset=asked.preset,
        resolved_preset=asked.preset if runtime.reranker else "efficient",
        generated_at=started,
        query=asked.query,
        mode=asked.mode,
        coverage=found.status,
        stop_reason="token_budget" if cut else "search_complete",
        answer=notes.answer(found.status, units[: evidence.essential]) if asked.mode == "answer" else None,
        evidence=units,
        context=context,
        citations=notes.citations,
        limitations=[*found.warnings, *(note for note, applies in unused.items() if applies)],
        gaps=gaps(found.status),
        conflicts=conflicts,
        operation=Operation(id=str(uuid.uuid4()), usage=usage),
    )


def _scope(asked: ModalQuery) -> Scope:
    agent = digest(asked.agent_id) if asked.agent_id else None
    return Scope(frozenset(map(digest, asked.session_ids)), agent, to_ms(asked.as_of) if asked.as_of else NOW)


def _peers(runtime: Runtime, caller: Caller, asked: ModalQuery) -> list[str]:
    for peer_id in asked.peer_ids:
        caller.reaching(peer_id)
    require_own_sessions(runtime, caller, asked.session_ids)
    if caller.peer_id and asked.selects_memory:
        return [caller.peer_id]
    return sorted(set(asked.peer_ids)) or _peers_of(runtime, caller.account, asked.session_ids)


def _peers_of(runtime: Runtime, account: str, session_ids: Sequence[str]) -> list[str]:
    peer_ids: set[str] = set()
    for session_id in set(session_ids):
        for peer_id in peers_in(runtime, account, session_id):
            peer_ids.add(peer_id)
            if len(peer_ids) > MAX_LABELS:
                raise Invalid(f"These sessions have over {MAX_LABELS} peers. Choose among them with peer_ids.")
    return sorted(peer_ids)
