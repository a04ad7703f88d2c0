"""One page of all that a key can read, or of one peer."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from pydantic import TypeAdapter

from recite.api.paging import from_cursor, to_cursor
from recite.api.transfer.records import VERSION, ExportPage, Header
from recite.domain.access import Caller
from recite.domain.errors import Invalid, RevisionConflict
from recite.services.messages.labels import require_label
from recite.services.runtime import Runtime
from recite.services.transfer import export_mem, export_peers, export_sources
from recite.services.transfer.export_sources import CHANGED, latest_change
from recite.services.transfer.paging import Changed, Place, Room, Taken

MAX_TRIES = 10
_CURSOR = TypeAdapter(Place)


class Part(NamedTuple):
    read: Callable[[Runtime, Caller, Place, Room], Taken]
    names: Callable[[Runtime, Caller, str], Iterable[str]] | None = None
    """Gives its sections past a name. Without it the part is one section."""


# A record comes after all that it refers to.
PARTS = [
    Part(export_sources.read_source, export_sources.source_ids),
    Part(export_mem.read_own_notes),
    Part(export_mem.read_core),
    Part(export_mem.read_pool, export_mem.pool_names),
    Part(export_peers.read_sessions),
    Part(export_peers.read_peer, export_peers.peer_names),
]
PARTS_OF_A_PEER = [PARTS[0], Part(export_peers.read_sessions_of_peer), PARTS[-1]]


def export_page(runtime: Runtime, caller: Caller, cursor: str | None, peer_id: str | None = None) -> ExportPage:
    caller.require("memory.read")
    peer_id = peer_id or caller.peer_id
    if peer_id is not None:
        # From here on, any key reads as one that is bound to the peer.
        caller = replace(caller.reaching(peer_id), peer_id=peer_id)
        require_label(runtime, caller.account, "peers", peer_id)
    start = from_cursor(cursor, _CURSOR) if cursor else Place(peer=peer_id, sources=latest_change(runtime, caller))
    if start.peer != peer_id:
        raise Invalid("cursor is of another export. Send the same peer_id with every page.")
    page = ExportPage(header=Header(version=VERSION, agent=caller.agent, exported_at=runtime.clock()))
    room, parts = Room.of_a_page(), PARTS if peer_id is None else PARTS_OF_A_PEER
    for place in _sections(runtime, caller, parts, start):
        rest: Place | None = place
        if not room.is_full():
            try:
                records, size, rest = parts[place.part].read(runtime, caller, place, room)
            except Changed:
                records, size, rest, page.discard = [], 0, _again(place), page.discard + place.sent
            page.records += records
            room.size -= size
        if rest:
            kept = {"peer": peer_id, "sources": start.sources}
            page.next_cursor = to_cursor(rest.model_copy(update=kept).model_dump(exclude_defaults=True))
            break
    if not page.next_cursor and start.sources and start.sources != latest_change(runtime, caller):
        room.notices.append(CHANGED)
    page.notices = list(dict.fromkeys(room.notices))
    return page


def _sections(runtime: Runtime, caller: Caller, parts: list[Part], start: Place) -> Iterator[Place]:
    for number, part in list(enumerate(parts))[start.part :]:
        resumed = number == start.part
        if resumed and (start.name or not part.names):
            yield start
        if part.names:
            names = part.names(runtime, caller, (resumed and start.name) or "")
            yield from (Place(part=number, name=name) for name in names)
        elif not resumed:
            yield Place(part=number)


def _again(place: Place) -> Place:
    if place.tries >= MAX_TRIES:
        raise RevisionConflict(f"{place.name} kept changing while it was exported. Pause its writers, and try again.")
    return Place(part=place.part, name=place.name, tries=place.tries + 1)
