"""Pools, and who belongs to them."""

import secrets
from collections.abc import Iterator

from pydantic import TypeAdapter

from recite.api.fields import MAX_NAME_BYTES, Name
from recite.api.mem.pools import MAX_MEMBERS, CreatedPool, DeletedPool, NewPool, Pool, PoolPage, PoolWithCount
from recite.api.paging import fill, from_cursor, to_cursor
from recite.domain.access import Caller
from recite.domain.errors import Forbidden, Invalid, NotFound, Taken
from recite.domain.versions import require_tag
from recite.services.jobs.removal import erase_some
from recite.services.runtime import Runtime
from recite.store.clearing import close
from recite.store.contention import retry_on_conflict
from recite.store.directory import register
from recite.store.log import HEAD, Head, read_head
from recite.store.note_items import PoolItem, pool_notes, pools_partition
from recite.store.table import FIRST, LAST, Key, Table, read_range

_CURSOR: TypeAdapter[str] = TypeAdapter(Name)


def create_pool(runtime: Runtime, caller: Caller, new: NewPool) -> CreatedPool:
    members = None if new.members is None else sorted({caller.agent, *new.members})
    return add_pool(runtime, caller, new.name, members, runtime.clock())


@retry_on_conflict
def add_pool(runtime: Runtime, caller: Caller, name: str, members: list[str] | None, created_at: int) -> CreatedPool:
    caller.require("memory.write")
    address = Key(pools_partition(caller.account), name)
    if runtime.table.get(address):
        raise Taken("A pool with this name already exists")
    pool_id = f"pool_{secrets.token_hex(4)}"
    pool = PoolItem.at(address, id=pool_id, created_by=caller.agent, created_at=created_at, members=members)
    namespace = pool_notes(caller.account, pool_id)
    # Making the head here claims the id, which is short enough to be drawn twice.
    head = Head.at(namespace.key(HEAD))
    runtime.table.transact([pool.put_if_unchanged(), head.put_if_unchanged(), register(namespace)])
    return CreatedPool(id=pool.id, name=pool.name, created_by=pool.created_by)


def list_pools(runtime: Runtime, caller: Caller, limit: int, cursor: str | None) -> PoolPage:
    caller.require("memory.read")
    after = from_cursor(cursor, _CURSOR) if cursor else ""
    admitted = (pool for pool in all_pools(runtime.table, caller.account, after) if pool.admits(caller.agent))
    pools, more = fill(map(_present, admitted), limit)
    return PoolPage(pools=pools, count=len(pools), next_cursor=to_cursor(pools[-1].name) if more else None)


def all_pools(table: Table, account: str, after: str = "") -> Iterator[PoolItem]:
    pools = map(PoolItem.of, read_range(table, pools_partition(account), after or FIRST, LAST))
    return (pool for pool in pools if pool.name != after)


def get_pool(runtime: Runtime, caller: Caller, name: str) -> PoolWithCount:
    caller.require("memory.read")
    pool = require_pool(runtime, caller, name)
    head = read_head(runtime.table, pool_notes(caller.account, pool.id))
    return PoolWithCount(**dict(_present(pool)), note_count=0 if head.erasing else head.counts.get("notes", 0))


@retry_on_conflict
def set_membership(
    runtime: Runtime, caller: Caller, name: str, agent: str, *, member: bool, if_match: str | None = None
) -> Pool:
    pool = _managed_pool(runtime, caller, name, if_match)
    if pool.members is None:
        if member:
            return _present(pool)
        raise Invalid("This pool admits every agent of the account. Only a pool created with members can lose one.")
    if not member and agent == pool.created_by:
        raise Invalid("A pool's creator cannot be removed from it.")
    pool.members = sorted({*pool.members, agent} if member else set(pool.members) - {agent})
    if len({*pool.members} - {pool.created_by}) > MAX_MEMBERS:
        raise Invalid(f"A pool has at most {MAX_MEMBERS} members.")
    runtime.table.transact([pool.put_if_unchanged()])
    return _present(pool)


def delete_pool(runtime: Runtime, caller: Caller, name: str, if_match: str | None = None) -> DeletedPool:
    """The pool is unlisted last, so a deletion that is cut short can be repeated and leaves no notes behind."""
    pool = _managed_pool(runtime, caller, name, if_match)
    namespace = pool_notes(caller.account, pool.id)
    close(runtime.table, namespace)
    while erase_some(runtime, namespace):
        pass
    runtime.table.scrub()
    _unlist(runtime.table, pool)
    return DeletedPool(name=name)


def find_pool(runtime: Runtime, caller: Caller, name: str) -> PoolItem | None:
    """To an agent that is not a member, a pool does not exist."""
    if not 0 < len(name.encode()) <= MAX_NAME_BYTES:
        return None
    pool = PoolItem.find(runtime.table, Key(pools_partition(caller.account), name))
    return pool if pool and pool.admits(caller.agent) else None


def require_pool(runtime: Runtime, caller: Caller, name: str, if_match: str | None = None) -> PoolItem:
    pool = find_pool(runtime, caller, name)
    if pool is None:
        raise NotFound("Pool not found")
    require_tag(if_match, pool.id, "the name belongs to another pool")
    return pool


@retry_on_conflict
def _unlist(table: Table, pool: PoolItem) -> None:
    listed = PoolItem.find(table, pool.address)
    if listed and listed.id == pool.id:
        table.transact([listed.delete_if_unchanged()])


def _managed_pool(runtime: Runtime, caller: Caller, name: str, if_match: str | None) -> PoolItem:
    caller.require("memory.write")
    pool = require_pool(runtime, caller, name, if_match)
    if pool.created_by != caller.agent:
        raise Forbidden("Only a pool's creator manages it.")
    return pool


def _present(pool: PoolItem) -> Pool:
    return Pool(name=pool.name, **pool.fields)
