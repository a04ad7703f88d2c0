"""Answers a question about a peer with cited context, or says why there is none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from recite.api.fields import Preset
from recite.api.v1.basics import to_ms
from recite.api.v1.context import PROFILE_TOKENS, ContextMessage, MemoryContext, PeerOptions, SessionContextQuery
from recite.domain.access import Caller
from recite.services.ask.disputes import warnings_of, within_budget
from recite.services.ask.evidence import Evidence
from recite.services.ask.packing import pack
from recite.services.ask.profile import profile_of
from recite.services.ask.selection import Sources, select
from recite.services.ask.writes import MissingWrites, missing_writes
from recite.services.memory.scope import Scope
from recite.services.memory.view import read_memory
from recite.services.messages.sessions import require_session
from recite.services.runtime import Runtime
from recite.store.keys import digest

DEFAULT_TOP_K = 10

IN_PROGRESS = "This peer has writes in progress, which are not included."
FAILED = "This peer has a failed write, which is not included. Retry its event."
MERELY_RELATED = "The evidence is related to the query, but may not answer it."
MAY_HAVE_CHANGED = "A later statement may have changed an earlier one. Both are shown, the later first."
CUT = "max_tokens cut evidence that matters."
QUARANTINED = "Quarantined messages are left out."
NO_READER = "The reader is off, so nothing judged whether the evidence answers. See RECITE_READER."
NO_EMBEDDER = "RECITE_EMBEDDER is none, so evidence was matched by keyword only."
NO_RERANKER = "preset=accuracy has no effect, because RECITE_EMBEDDER=none turns the reranker off."


class Judged(NamedTuple):
    reply: MemoryContext
    cut: bool = False
    """Whether the budget left out evidence that matters."""


def get_context(
    runtime: Runtime,
    caller: Caller,
    peer_id: str,
    options: PeerOptions,
    query: str | None = None,
    session_id: str | None = None,
    top_k: int = DEFAULT_TOP_K,
) -> MemoryContext:
    caller.require("memory.read")
    caller = caller.reaching(peer_id)
    if options.sources:
        caller.require("query")
    whole = Scope.of(as_of=to_ms(options.as_of) if options.as_of else None)
    scope = replace(
        Scope.of(session_id, as_of=whole.as_of), excluded=options.exclude_session and digest(options.exclude_session)
    )
    missing = missing_writes(runtime, caller.account, [peer_id], options.exclude_session)
    wanted = Sources(options.sources == "shared", [peer_id], metadata=options.source_metadata)
    evidence = select(runtime, caller.account, [peer_id], scope, query, top_k, options, wanted)
    reply = judge(evidence, options.max_tokens, missing, missing_models(runtime, options.preset) if query else []).reply
    if options.profile:
        reply.profile = _profile(runtime, caller, peer_id, whole, PROFILE_TOKENS, missing)
    return reply


def get_session_context(runtime: Runtime, caller: Caller, session_id: str, asked: SessionContextQuery) -> MemoryContext:
    caller.require("memory.read")
    require_own_sessions(runtime, caller.reaching(asked.peer), [session_id])
    return get_context(runtime, caller, asked.peer, asked, asked.q, session_id)


def require_own_sessions(runtime: Runtime, caller: Caller, session_ids: Sequence[str]) -> None:
    """To a bound key, only the sessions that its peer is in exist."""
    for session_id in set(session_ids) if caller.peer_id else ():
        require_session(runtime, caller, session_id)


def get_profile(runtime: Runtime, caller: Caller, peer_id: str, max_tokens: int) -> MemoryContext:
    caller.require("memory.read")
    caller = caller.reaching(peer_id)
    return _profile(runtime, caller, peer_id, Scope(), max_tokens, missing_writes(runtime, caller.account, [peer_id]))


def _profile(
    runtime: Runtime, caller: Caller, peer_id: str, scope: Scope, max_tokens: int, missing: MissingWrites
) -> MemoryContext:
    doubts = _write_warnings(missing)
    return read_memory(
        runtime, caller.account, digest(peer_id), lambda memory: profile_of(memory, scope, max_tokens, doubts)
    )


def missing_models(runtime: Runtime, preset: Preset) -> list[str]:
    keyword_only = runtime.embedder is None
    return _that_apply(
        {
            NO_READER: runtime.reader is None,
            NO_EMBEDDER: keyword_only,
            NO_RERANKER: keyword_only and preset == "accuracy",
        }
    )


def judge(evidence: Evidence, max_tokens: int, missing: MissingWrites, notices: list[str]) -> Judged:
    conflicts = within_budget(evidence.conflicts, max_tokens)
    warnings = [*notices, *_write_warnings(missing), *warnings_of(evidence.conflicts, conflicts)]
    warnings += [QUARANTINED] if evidence.withheld else []
    if evidence.best_is_disputed:
        return Judged(MemoryContext(status="conflicted", conflicts=conflicts, warnings=warnings))
    if not evidence.blocks:
        return Judged(
            MemoryContext(status="withheld" if evidence.withheld else "insufficient_evidence", warnings=warnings)
        )

    packed = pack(evidence.blocks, max_tokens)
    cut = packed.whole < evidence.essential
    doubts = _that_apply({MERELY_RELATED: not evidence.answers, MAY_HAVE_CHANGED: evidence.doubted, CUT: cut})
    said_at = max(citation.said_at for citation in evidence.blocks[0].citations)
    is_behind = missing.in_progress or (missing.failed_at is not None and missing.failed_at >= said_at)
    unreviewed = (block.claim_id for block in packed.blocks if block.claim_id in evidence.unreviewed)
    reply = MemoryContext(
        status="partial" if is_behind or doubts else "ready",
        context=packed.text,
        messages=[ContextMessage(content=packed.text)] if packed.text else [],
        blocks=packed.blocks,
        citations=[citation for block in packed.blocks for citation in block.citations],
        conflicts=conflicts,
        warnings=[
            *warnings,
            *doubts,
            *(f"Claim {name} is a correction that is pending review." for name in unreviewed),
        ],
    )
    return Judged(reply, cut)


def _write_warnings(missing: MissingWrites) -> list[str]:
    return _that_apply({IN_PROGRESS: missing.in_progress, FAILED: missing.failed_at is not None})


def _that_apply(warnings: dict[str, bool]) -> list[str]:
    return [warning for warning, applies in warnings.items() if applies]
