"""What an assistant should always know of a peer. It is made from the kinds of claims, and asks no model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from recite.api.v1.context import ContextMessage, MemoryContext
from recite.services.ask.disputes import warnings_of, within_budget
from recite.services.ask.evidence import Evidence, Pick, assemble
from recite.services.ask.packing import BYTES_A_TOKEN, pack_profile
from recite.services.memory.scope import Scope
from recite.services.memory.view import Memory, MemoryView

ORDER: tuple[str | None, ...] = ("constraint", "instruction", "identity", "relation", "decision", "preference")
MIN_LINE_BYTES = 16
MAX_CLAIMS = 500

CONSTRAINT_CUT = "max_tokens left out a constraint or an instruction."
UNSORTED = "Claims from an earlier release have no kind, and are left out. Run `recite reindex`."


def profile_of(memory: Memory, scope: Scope, max_tokens: int, doubts: Sequence[str]) -> MemoryContext:
    """`doubts` are warnings that make it `partial`."""
    view = memory.view
    kinds = _by_kind(memory, scope)
    wanted = [name for name, kind in kinds.items() if kind in ORDER]
    evidence = assemble(
        [(memory, scope)],
        [Pick(0, None, name) for name in wanted[: min(max_tokens * BYTES_A_TOKEN // MIN_LINE_BYTES + 1, MAX_CLAIMS)]],
    )
    packed = pack_profile(evidence.blocks, max_tokens)
    shown = {block.claim_id for block in packed.blocks} | {
        name for each in evidence.conflicts for name in each.claim_ids
    }
    vital = (view.claims[name].earlier_wording_of or name for name in wanted if kinds[name] in ORDER[:2])
    gaps = {
        CONSTRAINT_CUT: not shown.issuperset(vital),
        UNSORTED: None in kinds.values(),
    }
    warnings = [*doubts, *(warning for warning, applies in gaps.items() if applies)]
    conflicts = within_budget(evidence.conflicts, max_tokens)
    return MemoryContext(
        status="partial" if warnings else "ready" if packed.blocks else "insufficient_evidence",
        context=packed.text,
        messages=[ContextMessage(content=packed.text)] if packed.text else [],
        blocks=packed.blocks,
        citations=[citation for block in packed.blocks for citation in block.citations],
        conflicts=conflicts,
        warnings=[*warnings, *warnings_of(evidence.conflicts, conflicts)],
    )


def everything_known(memory: Memory, scope: Scope, most: int) -> Evidence:
    evidence = assemble([(memory, scope)], [Pick(0, None, name) for name in islice(_by_kind(memory, scope), most)])
    return replace(evidence, essential=len(evidence.blocks))


def _by_kind(memory: Memory, scope: Scope) -> dict[str, str | None]:
    """The claims that hold, with their kinds: the kinds that matter most first, and the latest first within a kind."""
    view, ranks = memory.view, {kind: rank for rank, kind in enumerate(ORDER)}
    names = (view.claim_ids[slot] for slot in np.flatnonzero(scope.claim_mask(view)))
    latest = sorted(names, key=lambda name: view.mentions[view.claims[name].basis], reverse=True)
    kinds = ((name, _kind(view, name)) for name in latest)
    return dict(sorted(kinds, key=lambda each: ranks.get(each[1], len(ORDER))))


def _kind(view: MemoryView, name: str) -> str | None:
    """A new home or job is often told as an event or a plan, so such a claim takes the kind of what it replaced."""
    line, seen = [name], {name}
    for each in line:
        if view.claims[each].kind in ORDER:
            return view.claims[each].kind
        keys = (key for mention in view.mentions.of(each) for key, verdict in mention.links if verdict == "replaces")
        for earlier in filter(None, map(view.mentions.get, keys)):
            if earlier.claim_id in view.claims and earlier.claim_id not in seen:
                seen.add(earlier.claim_id)
                line.append(earlier.claim_id)
    return view.claims[name].kind
