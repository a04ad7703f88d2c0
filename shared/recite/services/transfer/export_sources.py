"""Reads sources, with their extracted text, as records."""

from collections.abc import Iterator

from recite.api.transfer.records import Record
from recite.api.transfer.sources import MAX_ALIASES, PIECE_CHARACTERS, SourceRecord, SourceTextRecord
from recite.domain.access import Caller
from recite.services.runtime import Runtime
from recite.services.sources.listing import all_source_ids, private_source_ids
from recite.services.sources.records import find_source
from recite.services.transfer.paging import Changed, Place, Room, Taken, rows_after
from recite.store.keys import digest, ordered
from recite.store.source_items import SourceItem, alias_key, text_blob


def source_ids(runtime: Runtime, caller: Caller, after: str) -> Iterator[str]:
    """The export of one peer has its private sources alone."""
    if caller.peer_id:
        return private_source_ids(runtime, caller.account, digest(caller.peer_id), after)
    return all_source_ids(runtime, caller.account, after)


def read_source(runtime: Runtime, caller: Caller, place: Place, room: Room) -> Taken:
    if "ingest" not in caller.scopes:
        room.notices.append("Left out the sources, because this key lacks the scope ingest.")
        return Taken([], 0, None)
    source = find_source(runtime, caller.account, place.name or "")
    # The place comes from the caller's cursor.
    source = source if source and caller.peer_id in (None, source.peer_id) else None
    data = source and source.characters and runtime.blobs.get(text_blob(caller.account, source.id))
    if not source or source.erasure or not data:
        if place.sent:
            raise Changed
        if source and not source.erasure:
            room.notices.append(f"Left out the source {source.id}, whose ingest has failed or not yet read it.")
        return Taken([], 0, None)
    text = data.decode()

    def pieces(after: str) -> Iterator[tuple[str, Record]]:
        for start in range(0, len(text), PIECE_CHARACTERS):
            if ordered(start) > after:
                piece = text[start : start + PIECE_CHARACTERS]
                yield ordered(start), SourceTextRecord.stored({}, source_id=source.id, start=start, text=piece)

    itself = SourceRecord.stored(source.fields, aliases=_aliases(runtime, source, room))
    return room.take([lambda after: [] if after else [("sent", itself)], pieces], place)


def _aliases(runtime: Runtime, source: SourceItem, room: Room) -> list[str]:
    rows = rows_after(runtime.table, alias_key(source.library, source.lineage, ""), "") if source.lineage else ()
    aliases = sorted({*source.aliases, *(source_id for source_id, _ in rows)} - {source.id})
    if len(aliases) > MAX_ALIASES:
        room.notices.append(f"The source {source.id} has over {MAX_ALIASES:,} earlier versions. Attach it again.")
    return aliases[:MAX_ALIASES]
