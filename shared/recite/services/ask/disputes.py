"""Reports each disputed topic once, with as many of its sides as a budget allows."""

from collections.abc import Sequence

from recite.api.v1.context import Block, Dispute
from recite.domain.reconcile import Statements
from recite.services.ask.packing import BYTES_A_TOKEN, SHORTEST_CUT, cut_short
from recite.services.memory.scope import Scope
from recite.services.memory.view import MemoryView

MIN_SIDES, MAX_SIDES = 2, 10
SIDE_BYTES = 60
"""What a side or a citation is charged besides its words, as a line of context is for its date and marks."""
DISPUTED = "Disputed claims are left out. `conflicts` gives both sides."
MORE_DISPUTES = "max_tokens left out some disputes."


def sides_of(view: MemoryView, scope: Scope, claim_id: str) -> list[str]:
    """The claim, its rivals, and then theirs, the latest first. Empty if nothing disputes it."""
    if not scope.may_be_disputed(view, claim_id):
        return []
    connected = view.mentions.connected([view.claims[claim_id].basis])
    statements = Statements(connected)
    holding = (each for each in reversed(connected) if each.claim_id and scope.holds(view, each.claim_id))
    others = {each.claim_id or "": statements.of(each.key) for each in holding}
    sides = [(claim_id, others.pop(claim_id))]
    for _, own in sides:
        rivals = [name for name, statement in others.items() if statements.clash(statement, own)]
        sides += [(name, others.pop(name)) for name in rivals]
    return [name for name, _ in sides] if len(sides) > 1 else []


def within_budget(disputes: Sequence[Dispute], max_tokens: int) -> list[Dispute]:
    """The first dispute always has two sides, since one alone would read as the answer."""
    room, taken = max_tokens * BYTES_A_TOKEN, list[Dispute]()
    for dispute in disputes:
        sides = dispute.sides[:MIN_SIDES]
        if _size(sides) > room:
            if taken:
                break
            sides = [_shortened(side, room // MIN_SIDES) for side in sides]
        room -= _size(sides)
        taken.append(Dispute(claim_ids=[], sides=sides))
    for shown, dispute in zip(taken, disputes, strict=False):
        for side in dispute.sides[MIN_SIDES:]:
            if _size([side]) <= room:
                room -= _size([side])
                shown.sides.append(side)
        shown.claim_ids = [side.claim_id or "" for side in shown.sides]
        shown.more = dispute.more + len(dispute.sides) - len(shown.sides)
    return taken


def warnings_of(disputes: Sequence[Dispute], shown: Sequence[Dispute]) -> list[str]:
    return [*([DISPUTED] if disputes else []), *([MORE_DISPUTES] if len(shown) < len(disputes) else [])]


def _size(sides: Sequence[Block]) -> int:
    return sum(SIDE_BYTES + len(each.excerpt.encode()) for side in sides for each in side.citations)


def _shortened(side: Block, room: int) -> Block:
    latest, room = side.model_copy(update={"citations": side.citations[-1:]}), max(room, SIDE_BYTES + 4 * SHORTEST_CUT)
    return latest if _size([latest]) <= room else cut_short(latest, room) or latest
