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
from recite.store.source_items import LISTED_JOB, PRIVATE, SourceItem, alias_key, of_peer, records_partition, text_blob
from recite.store.table import LAST, key_of

CHANGED = "Sources changed during the export, so a document that was replaced meanwhile may be missing. Export again."


def latest_change(runtime: Runtime, caller: Caller) -> str | None:
    """Differs after each ingest or erasure of a source that the export holds. None if it holds no sources.

    Sources are read in the order of their ids, so a new version can land behind the cursor as the old one goes.
    """
    if "ingest" not in caller.scopes:
        return None
    pk = records_partition(caller.confined().account)
    starts = [shelf + LISTED_JOB for shelf in ([of_peer(digest(caller.peer_id))] if caller.peer_id else ["", PRIVATE])]
    pages = [runtime.table.query(pk, start, start + LAST, reverse=True, limit=1) for start in starts]
    return digest(" ".join(key_of(row).sk for page in pages for row in page.rows))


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
