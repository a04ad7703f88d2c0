"""The rows of an agent's notes and of a pool."""

from pynamodb.attributes import NumberAttribute, UnicodeAttribute

from recite.store.item import Integer, Item, Json, OptionalBytes, OptionalInteger, OptionalText
from recite.store.keys import Namespace, account_partition, digest, ordered
from recite.store.log import INDEXED
from recite.store.table import Key

NOTE = INDEXED + "note#"
LINK = INDEXED + "link#"
USAGE = "usage#"


def agent_notes(account: str, agent: str) -> Namespace:
    return Namespace(account, "notes", agent)


def pool_notes(account: str, pool_id: str) -> Namespace:
    return Namespace(account, "pool", pool_id)


class NoteItem(Item):
    id = Integer()
    author = UnicodeAttribute()
    content = UnicodeAttribute()
    importance = NumberAttribute()
    note_type = UnicodeAttribute()
    metadata = Json(default=dict)
    created_at = Integer()
    written = Integer()
    """Microseconds, rising within a namespace. It orders lists, since the caller may choose `created_at`."""
    version = Integer(default=1)
    pool_id = OptionalText()
    model = OptionalText()
    vectors = OptionalBytes()
    imported_as = OptionalText()
    """Its id in the file that it came from, and in every later export."""
    earlier_recalls = Integer(default=0)
    """With the two below, the use that an imported note had elsewhere. Later recalls are in the recall log."""
    earlier_credits = Integer(default=0)
    earlier_access = OptionalInteger()
    idempotency = OptionalText()
    """Names the row that answers a repeat of its write. That row goes with the note."""


def note_key(namespace: Namespace, note_id: int) -> Key:
    return namespace.key(NOTE + ordered(note_id))


def replay_key(namespace: Namespace, key_hash: str) -> Key:
    return namespace.key(f"replay#{key_hash}")


class LinkItem(Item):
    id = Integer()
    source_id = Integer()
    target_id = Integer()
    relationship = UnicodeAttribute()
    created_at = Integer()


def link_key(namespace: Namespace, source_id: int, target_id: int, relationship: str) -> Key:
    return namespace.key(f"{LINK}{source_id}#{target_id}#{relationship}")


class ReceiptItem(Item):
    """Says which id an imported note or link was given. It holds no text, and outlives a deletion."""

    id = Integer()


def receipt_key(namespace: Namespace, name: str) -> Key:
    return namespace.key(f"imported#{name}")


class RecallItem(Item):
    """One recall of several notes. Recalls have a gap-free log of their own, so they never contend with writes."""

    at_time = Integer()
    note_ids = Json()


def recall_key(namespace: Namespace, epoch: int, seq: int) -> Key:
    return namespace.key(f"recall#{epoch}#{ordered(seq)}")


class UsagePart(Item):
    """A piece of every note's use up to a position in the recall log: zlib over rows of five 64-bit integers."""

    data = OptionalBytes()
    parts = Integer()


def usage_key(namespace: Namespace, epoch: int, seq: int, start: int | None = None) -> Key:
    """Without `start`, the prefix of all the pieces."""
    return namespace.key(f"{USAGE}{epoch}#{ordered(seq)}#{'' if start is None else ordered(start)}")


class PoolItem(Item):
    id = UnicodeAttribute()
    created_by = UnicodeAttribute()
    created_at = Integer()
    members = Json(null=True)
    """None admits every agent of the account."""

    @property
    def name(self) -> str:
        return self.sk

    def admits(self, agent: str) -> bool:
        return self.members is None or agent == self.created_by or agent in self.members


def pools_partition(account: str) -> str:
    return account_partition(account, "pools")


class PoolPointer(Item):
    """Leads to a pool from a note's id, or from an author. The id tells the pool from a later one of its name."""

    pool_name = UnicodeAttribute()
    pool_id = UnicodeAttribute()


def locator_key(account: str, note_id: int) -> Key:
    return Key(account_partition(account, "locators"), ordered(note_id))


def authored_key(account: str, agent: str, pool_id: str) -> Key:
    return Key(account_partition(account, "authored"), f"{digest(agent)}#{pool_id}")
