"""Sessions, as the account sees them and as one of their peers does.

To a bound key a session exists once its peer is in it, and looks the same whoever else is.
"""

from recite.api.v1.basics import Page, page_of
from recite.api.v1.labels import NewLabel, Session, SessionListing
from recite.domain.access import Caller
from recite.domain.errors import NotFound
from recite.services.messages.labels import (
    get_or_create,
    has_placed_another,
    labels_for_write,
    page_of_labels,
    peers_in,
    require_label,
)
from recite.services.runtime import Runtime
from recite.store.contention import retry_on_conflict
from recite.store.inbox_items import SEAT, SeatItem, all_writes, inbox, seat
from recite.store.journal import commit, settled_head
from recite.store.keys import digest
from recite.store.label_items import LabelItem, MemberItem, label_key, member_key
from recite.store.log import Change
from recite.store.table import read_prefix
from recite.text.metadata import mask_metadata

NO_SESSION = "There is no such session."


def create_session(runtime: Runtime, caller: Caller, new: NewLabel) -> Session:
    caller.require("memory.write")
    if caller.peer_id:
        return _join(runtime, caller.confined().account, caller.peer_id, new)
    return _whole(runtime, caller.account, get_or_create(runtime, caller.account, "sessions", new.id, new.metadata))


def get_session(runtime: Runtime, caller: Caller, session_id: str) -> Session:
    caller.require("memory.read")
    if caller.peer_id is None:
        return _whole(runtime, caller.account, require_label(runtime, caller.account, "sessions", session_id))
    session = seen_by(runtime, caller.confined().account, caller.peer_id, session_id)
    if session is None:
        raise NotFound(NO_SESSION)
    return session


def list_sessions(runtime: Runtime, caller: Caller, asked: SessionListing) -> Page[Session]:
    caller.require("memory.read")
    peer_id = asked.peer_id or caller.peer_id
    if peer_id is None:
        labels, count = page_of_labels(runtime, caller.account, "sessions", asked)
        return page_of((_whole(runtime, caller.account, label) for label in labels), count, asked)

    account = caller.reaching(peer_id).account
    session_ids = sessions_of(runtime, account, peer_id)
    places = _places(runtime, account, peer_id, session_ids[asked.start : asked.end])
    sessions = (
        _part(runtime, account, label, member) if caller.peer_id else _whole(runtime, account, label)
        for label, member in places
    )
    return page_of(sessions, len(session_ids), asked)


def require_session(runtime: Runtime, caller: Caller, session_id: str) -> LabelItem:
    """The label is the account's, and not for a bound key to see."""
    account = caller.confined().account
    if caller.peer_id and not _places(runtime, account, caller.peer_id, [session_id]):
        raise NotFound(NO_SESSION)
    return require_label(runtime, account, "sessions", session_id)


def sessions_of(runtime: Runtime, account: str, peer_id: str) -> list[str]:
    """Read from the peer's own rows, so the cost follows its writes, and those of every release are found."""
    said = inbox(account, digest(peer_id))
    if settled_head(runtime.table, said).erasing:
        return []
    seats = map(SeatItem.of, read_prefix(runtime.table, said.key(SEAT)))
    return sorted({each.session_id for each in seats} | {write.session_id for write in all_writes(runtime.table, said)})


def seen_by(runtime: Runtime, account: str, peer_id: str, session_id: str) -> Session | None:
    return next((_part(runtime, account, *place) for place in _places(runtime, account, peer_id, [session_id])), None)


@retry_on_conflict
def _join(runtime: Runtime, account: str, peer_id: str, new: NewLabel) -> Session:
    if session := seen_by(runtime, account, peer_id, new.id):
        return session
    said, change, metadata = inbox(account, digest(peer_id)), Change(), mask_metadata(new.metadata)
    head = settled_head(runtime.table, said)
    change.put(seat(account, peer_id, new.id))
    change.guarded += labels_for_write(runtime, account, peer_id, new.id, joining=metadata)
    commit(runtime.table, said, head, change, logged=False)
    session = seen_by(runtime, account, peer_id, new.id)
    if session is None:
        raise NotFound("The session was erased while it was being created.")
    return session


def _places(runtime: Runtime, account: str, peer_id: str, session_ids: list[str]) -> list[tuple[LabelItem, MemberItem]]:
    """Those that are being erased are left out."""
    pairs = [(label_key(account, "sessions", each), member_key(account, each, peer_id)) for each in session_ids]
    rows = runtime.table.batch_get([key for pair in pairs for key in pair])
    found = ((rows[label], rows[member]) for label, member in pairs if label in rows and member in rows)
    places = ((LabelItem.of(label), MemberItem.of(member)) for label, member in found)
    return [(label, member) for label, member in places if not member.erasure]


def _whole(runtime: Runtime, account: str, label: LabelItem) -> Session:
    peer_ids = sorted(peers_in(runtime, account, label.sk))
    return Session(id=label.sk, metadata=label.metadata, created_at=label.created_at, peer_ids=peer_ids)


def _part(runtime: Runtime, account: str, label: LabelItem, member: MemberItem) -> Session:
    """The account's metadata may speak of anyone, so a peer sees it only if the account put no other peer there."""
    if member.joined_at is not None:
        return Session(id=label.sk, metadata=member.metadata, created_at=member.joined_at, peer_ids=[member.peer_id])
    is_hidden = not label.metadata or label.creator or label.shared
    # Earlier releases did not mark a session as shared.
    metadata = {} if is_hidden or has_placed_another(runtime, account, label.sk, member.peer_id) else label.metadata
    return Session(id=label.sk, metadata=metadata, created_at=label.created_at, peer_ids=[member.peer_id])
