"""Answers a question about a peer with cited context, or says why there is none."""

from typing import NamedTuple

from recite.api.v1.basics import to_ms
from recite.api.v1.context import ContextMessage, MemoryContext, Options
from recite.domain.access import Caller
from recite.services.ask.evidence import Evidence
from recite.services.ask.packing import pack
from recite.services.ask.selection import select
from recite.services.memory.scope import Scope
from recite.services.runtime import Runtime
from recite.store.job_items import busy_key
from recite.store.keys import digest
from recite.store.table import LAST

DEFAULT_TOP_K = 10

IN_PROGRESS = "This peer has writes in progress, which are not included."
MERELY_RELATED = "The evidence is related to the query, but may not answer it."
CUT = "max_tokens cut evidence that matters."
DISPUTED = "Disputed claims are left out. `conflicts` gives both sides."
QUARANTINED = "Quarantined messages are left out."


class Judged(NamedTuple):
    reply: MemoryContext
    cut: bool = False
    """Whether the budget left out evidence that matters."""


def get_context(
    runtime: Runtime,
    caller: Caller,
    peer_id: str,
    options: Options,
    query: str | None = None,
    session_id: str | None = None,
    top_k: int = DEFAULT_TOP_K,
) -> MemoryContext:
    caller.require("memory.read")
    peer = digest(peer_id)
    scope = Scope.of(session_id, as_of=to_ms(options.as_of) if options.as_of else None)
    # Asked first: a write that finishes in between is then reported as in progress, and never missed in silence.
    busy = has_unfinished_jobs(runtime, caller.account, peer)
    evidence = select(runtime, caller.account, [peer_id], scope, query, top_k, options)
    return judge(evidence, options.max_tokens, busy=busy).reply


def judge(evidence: Evidence, max_tokens: int, *, busy: bool) -> Judged:
    notes = {IN_PROGRESS: busy, DISPUTED: bool(evidence.conflicts), QUARANTINED: evidence.withheld}
    warnings = [warning for warning, applies in notes.items() if applies]
    if evidence.best_is_disputed:
        return Judged(MemoryContext(status="conflicted", conflicts=evidence.conflicts, warnings=warnings))
    if not evidence.blocks:
        return Judged(
            MemoryContext(status="withheld" if evidence.withheld else "insufficient_evidence", warnings=warnings)
        )

    packed = pack(evidence.blocks, max_tokens)
    cut = packed.whole < evidence.essential
    doubts = {MERELY_RELATED: not evidence.answers, CUT: cut}
    warnings += (warning for warning, applies in doubts.items() if applies)
    warnings += (
        f"Claim {block.claim_id} is a correction that is pending review."
        for block in packed.blocks
        if block.claim_id in evidence.unreviewed
    )
    reply = MemoryContext(
        status="partial" if busy or any(doubts.values()) else "ready",
        context=packed.text,
        messages=[ContextMessage(content=packed.text)] if packed.text else [],
        blocks=packed.blocks,
        citations=[citation for block in packed.blocks for citation in block.citations],
        conflicts=evidence.conflicts,
        warnings=warnings,
    )
    return Judged(reply, cut)


def has_unfinished_jobs(runtime: Runtime, account: str, peer: str) -> bool:
    prefix = busy_key(account, peer, "")
    return bool(runtime.table.query(prefix.pk, prefix.sk, prefix.sk + LAST, limit=1).rows)
