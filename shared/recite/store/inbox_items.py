"""What a peer was told, as accepted. It is a namespace apart from the peer's memory, so writers never race workers."""

from collections.abc import Iterable, Iterator

from pynamodb.attributes import BooleanAttribute, UnicodeAttribute

from recite.store.item import Integer, Item, Json, OptionalInteger, OptionalText
from recite.store.keys import Namespace, account_partition, digest
from recite.store.label_items import TurnItem, turn_key
from recite.store.table import Key, Table, read_prefix

WRITE = "write#"
MESSAGE = "message#"
SEAT = "seat#"
SENT = "sent#"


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
    """Of its earliest message."""
    dates = Json(null=True)
    """Of each message, where they differ."""
    utc_offset = Integer(default=0)
    """In seconds. It decides which day "yesterday" was."""
    written = Integer()
    size = Integer()
    metadata = Json(default=dict)
    source_ids = Json(default=list)
    quarantine = OptionalText()
    """The reason, until someone releases the write."""
    idempotency = OptionalText()
    id_hashes = Json(null=True)
    """Of the caller's ids that lead to its messages."""
    replaces = Json(null=True)
    """The ids of the claims that its first claim supersedes."""
    awaits_event = BooleanAttribute(default=False)
    """An import has stored it, and has yet to restore what was derived from it."""

    def turn(self, namespace: Namespace, *, hidden: bool) -> TurnItem:
        key = turn_key(namespace.account, self.session_id, self.said_at, self.written, self.event_id)
        return TurnItem.at(
            key, peer=namespace.label, event_id=self.event_id, size=self.size, dates=self.dates, hidden=hidden
        )

    def date_of(self, position: int) -> int:
        return int(self.dates[position]) if self.dates else self.said_at

    def utc_offset_of(self, message: "MessageItem") -> int:
        return self.utc_offset if message.utc_offset is None else message.utc_offset

    def index(self, namespace: Namespace, message: "MessageItem") -> "SentItem":
        """The row that leads from a message's id to it. The write lists that row, so that they are erased together."""
        assert message.id_hash is not None
        self.id_hashes = [*(self.id_hashes or ()), message.id_hash]
        key = sent_key(namespace, self.session_id, message.id_hash)
        return SentItem.at(key, event_id=self.event_id, position=message.position)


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
    place = OptionalInteger()
    """In the request, where that is not `position`."""
    id_hash = OptionalText()
    """Of the caller's own id for it."""
    role = UnicodeAttribute()
    name = OptionalText()
    content = UnicodeAttribute()
    peer_id = UnicodeAttribute()
    said_at = Integer()
    utc_offset = OptionalInteger()
    """Where it is not its write's."""
    claim_id = OptionalText()
    """What the receipt promised, for a message that is stored word for word."""

    @property
    def label(self) -> str:
        """What a warning calls it."""
        return f"messages[{self.position if self.place is None else self.place}]"


def message_key(namespace: Namespace, event_id: str, position: int) -> Key:
    return namespace.key(f"{MESSAGE}{event_id}#{position:03d}")


class SentItem(Item):
    """Leads from the caller's own id for a message to that message."""

    event_id = UnicodeAttribute()
    position = Integer()


def sent_key(namespace: Namespace, session_id: str, id_hash: str) -> Key:
    return namespace.key(f"{SENT}{digest(session_id)}#{id_hash}")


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
