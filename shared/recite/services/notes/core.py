"""Core memory: versioned values by key, each with its history."""

from collections.abc import Iterator

from pydantic import TypeAdapter

from recite.api.fields import Name
from recite.api.mem.core import Core, CoreChange, CoreHistory, CorePage, DeletedCore
from recite.api.paging import fill, from_cursor, to_cursor
from recite.domain.access import Caller
from recite.domain.clock import END_OF_TIME, next_written
from recite.domain.errors import NotFound
from recite.domain.versions import require_tag, require_version
from recite.services.runtime import Runtime
from recite.store.batches import apply_in_batches
from recite.store.clearing import while_open
from recite.store.contention import retry_on_conflict
from recite.store.core_items import CORE, CoreChangeItem, CoreItem, agent_core, core_change_key, core_key
from recite.store.directory import register
from recite.store.keys import Namespace
from recite.store.table import LAST, Action, Delete, Erasing, Table, read_range

_KEY_CURSOR: TypeAdapter[str] = TypeAdapter(Name)
_HISTORY_CURSOR = TypeAdapter(int)


def get_core(runtime: Runtime, caller: Caller, key: str) -> Core:
    caller.require("memory.read")
    item = _load(runtime.table, _namespace(caller), key)
    if item.value is None:
        raise NotFound("Core memory key not found")
    return _present(caller, item)


def list_core(runtime: Runtime, caller: Caller, limit: int, cursor: str | None) -> CorePage:
    caller.require("memory.read")
    after = from_cursor(cursor, _KEY_CURSOR) if cursor else ""
    entries, more = fill((_present(caller, item) for item in live_entries(runtime.table, caller, after)), limit)
    return CorePage(entries=entries, count=len(entries), next_cursor=to_cursor(entries[-1].key) if more else None)


def live_entries(table: Table, caller: Caller, after: str = "") -> Iterator[CoreItem]:
    items = map(CoreItem.of, read_range(table, _namespace(caller).pk, CORE + after, CORE + LAST))
    return (item for item in items if item.value is not None and item.key != after)


@retry_on_conflict
def set_core(runtime: Runtime, caller: Caller, key: str, value: str, if_match: int | str | None = None) -> Core:
    caller.require("memory.write")
    namespace, now = _namespace(caller), runtime.clock()
    is_open, address = while_open(namespace), core_key(namespace, key)
    rows = runtime.table.batch_get([address, is_open.key])
    if is_open.key in rows:
        raise Erasing
    item = CoreItem.of(rows[address]) if address in rows else CoreItem.at(address)
    _require_match(if_match, item)
    _advance(item, item.version + 1, now)
    if item.value is None:
        item.created_at = item.updated_at
        alongside: Action = register(namespace)
    else:
        alongside = _change(runtime, caller, item, value).put()
    item.value = value
    runtime.table.transact([item.put_if_unchanged(), alongside, is_open])
    return _present(caller, item)


def delete_core(runtime: Runtime, caller: Caller, key: str, if_match: int | str | None, purge: bool) -> DeletedCore:
    caller.require("memory.write")
    namespace = _namespace(caller)
    written = _clear(runtime, caller, key, if_match, purge)
    if purge:
        # The emptied row goes last, so a purge that is cut short can be repeated.
        changes = _changes(runtime.table, namespace, key, written)
        apply_in_batches(runtime.table, (Delete(change.address) for change in changes))
        runtime.table.scrub()
        _remove_if_empty(runtime.table, namespace, key, written)
    return DeletedCore(key=key)


def core_history(runtime: Runtime, caller: Caller, key: str, limit: int, cursor: str | None) -> CoreHistory:
    caller.require("memory.read")
    start = min(max(from_cursor(cursor, _HISTORY_CURSOR), 0), END_OF_TIME) if cursor else END_OF_TIME
    items = _changes(runtime.table, _namespace(caller), key, start, page_size=limit + 1)
    positions: list[int] = []

    def present(item: CoreChangeItem) -> CoreChange:
        positions.append(item.written)
        return CoreChange(entity_name=caller.agent, **item.fields)

    history, more = fill(map(present, items), limit)
    next_cursor = to_cursor(positions[len(history)]) if more else None
    return CoreHistory(key=key, history=history, count=len(history), next_cursor=next_cursor)


@retry_on_conflict
def _clear(runtime: Runtime, caller: Caller, key: str, if_match: int | str | None, purge: bool) -> int:
    item = _load(runtime.table, _namespace(caller), key)
    if item.guard is None or (item.value is None and not purge):
        raise NotFound("Core memory key not found")
    _require_match(if_match, item)
    _advance(item, 0, runtime.clock())
    history = [] if purge else [_change(runtime, caller, item, None).put()]
    item.value = None
    runtime.table.transact([item.put_if_unchanged(), *history])
    return item.written


def _require_match(if_match: int | str | None, item: CoreItem) -> None:
    if isinstance(if_match, str):
        require_tag(if_match, item.etag, "the value has changed since" if item.version else "it does not exist")
    else:
        require_version(if_match, item.version)


def _advance(item: CoreItem, version: int, now: int) -> None:
    item.version, item.updated_at, item.written = version, max(now, item.updated_at), next_written(now, item.written)


def _change(runtime: Runtime, caller: Caller, item: CoreItem, new_value: str | None) -> CoreChangeItem:
    """`item` has been advanced, and still holds its old value. No new value means a deletion."""
    return CoreChangeItem.at(
        core_change_key(_namespace(caller), item.key, item.written),
        id=runtime.change_ids.next(),
        key=item.key,
        old_value=item.value,
        new_value=new_value or "",
        version=item.version,
        changed_at=item.updated_at,
        written=item.written,
        deleted=new_value is None or None,
        actor=caller.key_id,
    )


@retry_on_conflict
def _remove_if_empty(table: Table, namespace: Namespace, key: str, written: int) -> None:
    item = _load(table, namespace, key)
    if item.written == written:
        table.transact([item.delete_if_unchanged()])


def _changes(
    table: Table, namespace: Namespace, key: str, newest: int, page_size: int | None = None
) -> Iterator[CoreChangeItem]:
    low, high = (core_change_key(namespace, key, written).sk for written in (0, newest))
    return map(CoreChangeItem.of, read_range(table, namespace.pk, low, high, reverse=True, page_size=page_size))


def _namespace(caller: Caller) -> Namespace:
    return agent_core(caller.account, caller.agent)


def _load(table: Table, namespace: Namespace, key: str) -> CoreItem:
    address = core_key(namespace, key)
    return CoreItem.find(table, address) or CoreItem.at(address)


def _present(caller: Caller, item: CoreItem) -> Core:
    return Core(entity_name=caller.agent, key=item.key, etag=item.etag, **item.fields)
