"""Reads sources, with their extracted text, as records."""

from collections.abc import Iterator

from recite.api.transfer.records import Record
from recite.api.transfer.sources import PIECE_CHARACTERS, SourceRecord, SourceTextRecord
from recite.domain.access import Caller
from recite.services.runtime import Runtime
from recite.services.transfer.paging import Changed, Place, Room, Taken, rows_after
from recite.store.keys import ordered
from recite.store.source_items import SourceItem, source_key, text_blob


def source_ids(runtime: Runtime, caller: Caller, after: str) -> Iterator[str]:
    return (source_id for source_id, _ in rows_after(runtime.table, source_key(caller.account, ""), after))


def read_source(runtime: Runtime, caller: Caller, place: Place, room: Room) -> Taken:
    if "ingest" not in caller.scopes:
        room.notices.append("Left out the sources, because this key lacks the scope ingest.")
        return Taken([], 0, None)
    source = SourceItem.find(runtime.table, source_key(caller.account, place.name or ""))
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

    itself = SourceRecord.stored(source.fields)
    return room.take([lambda after: [] if after else [("sent", itself)], pieces], place)
