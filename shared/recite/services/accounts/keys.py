"""Issues, lists, rotates and revokes keys. Each use case takes the `Admin` that authentication gave, as proof."""

from itertools import islice

from recite.api.v1.basics import to_ms
from recite.api.v1.keys import KEY_ID, ApiKey, IssuedKey, KeyPage, NewKey, RevokedKey, new_key_id, new_secret
from recite.domain.access import Admin
from recite.domain.errors import Invalid, NotFound
from recite.services.runtime import Runtime
from recite.services.settings import hash_secret
from recite.store.account_items import enrol
from recite.store.contention import retry_on_conflict
from recite.store.item import COMMON_FORMAT, FORMAT
from recite.store.key_items import KeyItem, by_hash, by_id, listing
from recite.store.table import FIRST, LAST, Delete, read_range

KEYS_A_TRANSACTION = 33


@retry_on_conflict
def issue(runtime: Runtime, _: Admin, wanted: NewKey) -> IssuedKey:
    now, secret = runtime.clock(), new_secret()
    key_id = new_key_id(now)
    key = KeyItem.at(
        by_id(key_id),
        id=key_id,
        secret_hash=hash_secret(secret),
        account=wanted.account,
        agent=wanted.agent,
        scopes=list(dict.fromkeys(wanted.scopes)),
        peer_id=wanted.peer_id,
        format=COMMON_FORMAT if wanted.peer_id is None else FORMAT,
        name=wanted.name,
        created_at=now,
        expires_at=wanted.expires_at and to_ms(wanted.expires_at),
    )
    runtime.table.transact([*key.save_all(), *enrol(runtime.table, key.account)])
    return IssuedKey(**dict(_present(key, now)), secret=secret)


def list_keys(runtime: Runtime, _: Admin, account: str | None, limit: int, cursor: str | None) -> KeyPage:
    if cursor and not KEY_ID.fullmatch(cursor):
        raise Invalid("cursor is not a next_cursor of this list.")
    rows = read_range(runtime.table, listing(account), cursor or FIRST, LAST, page_size=limit + 1)
    keys = [_present(KeyItem.of(row), runtime.clock()) for row in islice(rows, limit + 1)]
    return KeyPage(items=keys[:limit], next_cursor=keys[limit].id if len(keys) > limit else None)


@retry_on_conflict
def rotate(runtime: Runtime, _: Admin, key_id: str) -> IssuedKey:
    key, secret = _find(runtime, key_id), new_secret()
    retired = Delete(by_hash(key.secret_hash))
    key.secret_hash = hash_secret(secret)
    runtime.table.transact([retired, *key.save_all()])
    return IssuedKey(**dict(_present(key, runtime.clock())), secret=secret)


@retry_on_conflict
def revoke(runtime: Runtime, _: Admin, key_id: str) -> RevokedKey:
    key = _find(runtime, key_id)
    runtime.table.transact([*key.delete_all(), *enrol(runtime.table, key.account)])
    return RevokedKey(id=key_id)


@retry_on_conflict
def revoke_some(runtime: Runtime, account: str) -> bool:
    """Revoke as many of an account's keys as one transaction holds. Returns whether it had any."""
    rows = runtime.table.query(listing(account), FIRST, LAST, limit=KEYS_A_TRANSACTION).rows
    if keys := runtime.table.batch_get([by_id(KeyItem.of(row).id) for row in rows]).values():
        runtime.table.transact([action for row in keys for action in KeyItem.of(row).delete_all()])
    return bool(rows)


def _find(runtime: Runtime, key_id: str) -> KeyItem:
    key = KeyItem.find(runtime.table, by_id(key_id)) if KEY_ID.fullmatch(key_id) else None
    if key is None:
        raise NotFound("There is no key with that id.")
    return key


def _present(key: KeyItem, now: int) -> ApiKey:
    return ApiKey(
        id=key.id,
        account=key.account,
        agent=key.agent,
        scopes=key.scopes,
        peer_id=key.peer_id,
        name=key.name,
        created_at=key.created_at,
        expires_at=key.expires_at,
        expired=key.has_expired(now),
    )
