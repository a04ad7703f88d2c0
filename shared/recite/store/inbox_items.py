"""What a peer was told, as accepted. It is a namespace apart from the peer's memory, so writers never race workers."""

from collections.abc import Iterable, Iterator

from pynamodb.attributes import BooleanAttribute, UnicodeAttribute

from recite.store.item import Integer, Item, Json, OptionalText
from recite.store.keys import Namespace, account_partition, digest
from recite.store.label_items import TurnItem, turn_key
from recite.store.table import Key, Table, read_prefix

WRITE = "write#"
MESSAGE = "message#"
SEAT = "seat#"


def inbox(account: str, peer: str) -> Namespace:
    """`peer` is the hash of its label."""
    return Namespace(account, "inbox", peer)


class WriteItem(Item):
    event_id = UnicodeAttribute()
    peer_id = UnicodeAttribute()
    session_id = UnicodeAttribute()
    agent_id = OptionalText()
    infer = BooleanAttribute()
    said_at = Integer()
    utc_offset = Integer(default=0)
    """In seconds. It decides which day "yesterday" was."""
    written = Integer()
    size = Integer()
    metadata = Json(default=dict)
    source_ids = Json(default=list)
    quarantine = OptionalText()
    """The reason, until someone releases the write."""
    idempotency = OptionalText()
    awaits_event = BooleanAttribute(default=False)
    """An import has stored it, and has yet to restore what was derived from it."""

    def turn(self, namespace: Namespace, *, hidden: bool) -> TurnItem:
        key = turn_key(namespace.account, self.session_id, self.said_at, self.written, self.event_id)
        return TurnItem.at(key, peer=namespace.label, event_id=self.event_id, size=self.size, hidden=hidden)


def write_key(namespace: Namespace, event_id: str) -> Key:
    return namespace.key(WRITE + event_id)


def find_writes(table: Table, namespace: Namespace, event_ids: Iterable[str]) -> list[WriteItem]:
    """Those that exist, of the peer that `namespace` belongs to."""
    said = inbox(namespace.account, namespace.label)
    keys = [write_key(said, event_id) for event_id in sorted(set(event_ids))]
    return list(map(WriteItem.of, table.batch_get(keys).values())) if keys else []


def all_writes(table: Table, namespace: Namespace) -> Iterator[WriteItem]:
    return map(WriteItem.of, read_prefix(table, namespace.key(WRITE)))


class MessageItem(Item):
    id = UnicodeAttribute()
    position = Integer()
    role = UnicodeAttribute()
    name = OptionalText()
    content = UnicodeAttribute()
    peer_id = UnicodeAttribute()
    said_at = Integer()
    claim_id = OptionalText()
    """What the receipt promised, for a message that is stored word for word."""


def message_key(namespace: Namespace, event_id: str, position: int) -> Key:
    return namespace.key(f"{MESSAGE}{event_id}#{position:03d}")


class SeatItem(Item):
    """Leads from a peer to a session that it is in without a write. Otherwise its writes do that."""

    peer_id = UnicodeAttribute()
    session_id = UnicodeAttribute()


def seat_key(namespace: Namespace, session: str) -> Key:
    """`session` is the hash of its label."""
    return namespace.key(SEAT + session)


def seat(account: str, peer_id: str, session_id: str) -> SeatItem:
    key = seat_key(inbox(account, digest(peer_id)), digest(session_id))
    return SeatItem.at(key, peer_id=peer_id, session_id=session_id)


class IdempotencyItem(Item):
    request = UnicodeAttribute()
    """A hash of the request that used the key."""
    reply = Json()


def idempotency_key(account: str, key_hash: str) -> Key:
    return Key(account_partition(account, "idempotency"), key_hash)
