"""The rows of an issued key. One transaction writes it in three places: by id, by account and by its secret's hash."""

from pynamodb.attributes import UnicodeAttribute

from recite.store.item import Integer, Item, Json, OptionalInteger, OptionalText
from recite.store.keys import account_partition, shared_partition
from recite.store.table import Delete, Key, Put


def listing(account: str | None = None) -> str:
    """The partition that lists one account's keys, or all keys, by id."""
    return shared_partition("keys") if account is None else account_partition(account, "keys")


def by_id(key_id: str) -> Key:
    return Key(listing(), key_id)


def by_hash(secret_hash: str) -> Key:
    return Key(shared_partition("key", secret_hash), "key")


class KeyItem(Item):
    """The row by id carries the guard for all three."""

    id = UnicodeAttribute()
    secret_hash = UnicodeAttribute()
    account = UnicodeAttribute()
    agent = UnicodeAttribute()
    scopes = Json()
    peer_id = OptionalText()
    """The one peer that it reaches. Such a key has format 3: an earlier release would give it the whole account."""
    name = OptionalText()
    created_at = Integer()
    expires_at = OptionalInteger()

    def has_expired(self, now: int) -> bool:
        return self.expires_at is not None and self.expires_at <= now

    def save_all(self) -> list[Put]:
        put = self.put_if_unchanged()
        return [put, *(Put(put.row | {"pk": {"S": pk}, "sk": {"S": sk}}) for pk, sk in self._copies())]

    def delete_all(self) -> list[Delete]:
        return [self.delete_if_unchanged(), *map(Delete, self._copies())]

    def _copies(self) -> list[Key]:
        return [Key(listing(self.account), self.id), by_hash(self.secret_hash)]
