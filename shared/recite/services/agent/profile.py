"""The peer's profile and the agent's core memory, in one list."""

from recite.domain.access import Caller
from recite.services.agent.items import of_block, of_core, of_disputes
from recite.services.agent.listing import Listing, write
from recite.services.agent.peer import has_notes
from recite.services.ask.context import CUT, get_profile
from recite.services.ask.profile import ORDER
from recite.services.memory.view import Memory, read_memory
from recite.services.notes.core import list_core
from recite.services.runtime import Runtime
from recite.store.keys import digest

MAX_CORE_VALUES = 200


def profile(runtime: Runtime, caller: Caller, peer_id: str, max_tokens: int) -> str:
    """Constraints and instructions come first, and then core memory, so that a budget cuts the rest."""
    known = get_profile(runtime, caller, peer_id, max_tokens)
    binding = read_memory(runtime, caller.reaching(peer_id).account, digest(peer_id), _constraints_and_instructions)
    first = [of_block(block, peer_id) for block in known.blocks if block.claim_id in binding]
    rest = [of_block(block, peer_id) for block in known.blocks if block.claim_id not in binding]
    status, warnings = known.status, known.warnings
    if has_notes(caller):
        core = list_core(runtime, caller, MAX_CORE_VALUES, None)
        first += map(of_core, core.entries)
        if core.next_cursor:
            status, warnings = "partial", [*warnings, CUT]
        elif core.entries and status == "insufficient_evidence":
            status = "ready"
    items = [*first, *rest, *of_disputes(known.conflicts, peer_id)]
    return write(Listing(status, warnings, items, len(first) or 1), max_tokens)


def _constraints_and_instructions(memory: Memory) -> set[str]:
    return {name for name, claim in memory.view.claims.items() if claim.kind in ORDER[:2]}
