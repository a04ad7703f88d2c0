"""Claims, excerpts, notes and core values as items of one kind."""

from typing import NamedTuple

from recite.api.mem.core import Core
from recite.api.mem.notes import Note
from recite.api.v1.context import Block, Dispute
from recite.services.agent.lines import label
from recite.services.agent.short_ids import note_short_id, short_id
from recite.store.keys import digest
from recite.text.periods import day_of


class Item(NamedTuple):
    id: str
    origin: str
    """Its day, its kind and where it came from. Stored text in it is quoted already."""
    text: str
    at: int
    score: float = 0


def own_session(peer_id: str) -> str:
    """Where `remember` writes. Each peer has its own, so that erasing or expiring one touches no other."""
    return f"remembered-{digest(peer_id)[:16]}"


def of_block(block: Block, peer_id: str) -> Item:
    cited = block.citations[-1]
    if block.claim_id:
        name, facts = short_id("c", block.claim_id), ["disputed claim" if block.state == "disputed" else "claim"]
    elif cited.source_id:
        name, facts = short_id("d", cited.source_id), [f"document {label(cited.source_label)}"]
        facts += [f"page {cited.page}"] if cited.page else []
    else:
        name, facts = short_id("m", cited.message_id or ""), [f"{block.role} message"]
    if block.speaker:
        facts.append(f"by {label(block.speaker)}")
    if cited.session_id and cited.message_id:
        facts.append("remembered" if cited.session_id == own_session(peer_id) else f"in {label(cited.session_id)}")
    if block.invalid_at is not None:
        facts.append(f"no longer true since {day_of(block.invalid_at, 60 * cited.utc_offset)}")
    origin = f"{day_of(block.valid_at, 60 * block.utc_offset)} {', '.join(facts)}"
    return Item(name, origin, block.text, block.valid_at, block.score or 0)


def of_disputes(disputes: list[Dispute], peer_id: str) -> list[Item]:
    return [of_block(side, peer_id) for dispute in disputes for side in dispute.sides]


def of_note(note: Note, score: float) -> Item:
    return Item(note_short_id(note), f"{day_of(note.created_at)} note", note.content, note.created_at, score)


def of_core(core: Core) -> Item:
    return Item(short_id("k", core.key), f"core {label(core.key)}", core.value, core.updated_at)
