"""The rows of an agent's core memory."""

from pynamodb.attributes import BooleanAttribute, UnicodeAttribute

from recite.store.item import Integer, Item, OptionalText
from recite.store.keys import Namespace, digest, ordered
from recite.store.table import Key

CORE = "core#"


def agent_core(account: str, agent: str) -> Namespace:
    return Namespace(account, "core", agent)


class CoreItem(Item):
    value = OptionalText()
    """None once deleted. The row stays, to carry on `written` for the history that stays."""
    version = Integer(default=0)
    created_at = Integer(default=0)
    updated_at = Integer(default=0)
    written = Integer(default=0)
    """Microseconds, rising with each write. It orders the history, since versions start again after a delete."""

    @property
    def key(self) -> str:
        return self.sk.removeprefix(CORE)

    @property
    def etag(self) -> str:
        """The letter tells it from a version. The value is in it because a purge forgets `written`."""
        return "e" + digest(f"{self.written} {self.value}")[:16]


def core_key(namespace: Namespace, key: str) -> Key:
    return namespace.key(CORE + key)


class CoreChangeItem(Item):
    id = Integer()
    key = UnicodeAttribute()
    old_value = UnicodeAttribute()
    new_value = UnicodeAttribute()
    version = Integer()
    changed_at = Integer()
    written = Integer()
    deleted = BooleanAttribute(null=True)
    actor = OptionalText()
    """The id of the key that made the change."""


def core_changes(namespace: Namespace, key: str) -> Key:
    """What the keys of one entry's changes start with."""
    return namespace.key(f"history#{digest(key)}#")


def core_change_key(namespace: Namespace, key: str, written: int) -> Key:
    return namespace.key(core_changes(namespace, key).sk + ordered(written))
