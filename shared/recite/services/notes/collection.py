"""A collection is a namespace of notes that the caller may use: its own, or a pool that admits it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from recite.domain.access import Caller
from recite.domain.errors import NotFound
from recite.services.notes.pools import find_pool, require_pool
from recite.services.notes.usage import read_recalls
from recite.services.notes.view import NotesView
from recite.services.runtime import Runtime
from recite.store.keys import Namespace
from recite.store.log import Change
from recite.store.note_items import PoolItem, PoolPointer, agent_notes, authored_key, locator_key, pool_notes
from recite.store.replica import Replica
from recite.store.table import read_prefix

T = TypeVar("T")
R = TypeVar("R")
Notes = Replica[NotesView]


@dataclass(frozen=True)
class Collection:
    runtime: Runtime
    caller: Caller
    pool: PoolItem | None = None

    @property
    def namespace(self) -> Namespace:
        account = self.caller.account
        return pool_notes(account, self.pool.id) if self.pool else agent_notes(account, self.caller.agent)

    def new_view(self) -> NotesView:
        return NotesView(self.runtime.model)

    def read(self, look: Callable[[Notes], T]) -> T:
        return read_collections([self], lambda opened: look(opened[0]))

    def write(self, decide: Callable[[Notes, Change], T]) -> T:
        return self.write_then(decide, lambda _, result: result)

    def write_then(self, decide: Callable[[Notes, Change], T], reply: Callable[[Notes, T], R]) -> R:
        def while_it_exists(notes: Notes, change: Change) -> T:
            # A pool's head is made with it, so a missing one means that the pool has just been deleted.
            if self.pool and notes.head.guard is None:
                raise NotFound("Pool not found")
            return decide(notes, change)

        return self.runtime.replicas.write_then(self.namespace, self.new_view, while_it_exists, reply)


def read_collections(collections: Sequence[Collection], look: Callable[[list[Notes]], T]) -> T:
    def with_usage(opened: list[Notes]) -> T:
        for notes in opened:
            read_recalls(notes)
        return look(opened)

    first = collections[0]
    return first.runtime.replicas.read_many(
        [collection.namespace for collection in collections], first.new_view, with_usage
    )


def pool_collection(runtime: Runtime, caller: Caller, name: str, if_match: str | None = None) -> Collection:
    return Collection(runtime, caller, require_pool(runtime, caller, name, if_match))


def collection_of(runtime: Runtime, caller: Caller, note_id: int) -> Collection:
    """The only collection in which the caller could find this note."""
    pointer = PoolPointer.find(runtime.table, locator_key(caller.account, note_id))
    return Collection(runtime, caller, _follow(runtime, caller, pointer) if pointer else None)


def authored_collections(runtime: Runtime, caller: Caller) -> list[Collection]:
    """The pools that the caller has written in and still belongs to."""
    prefix = authored_key(caller.account, caller.agent, "")
    pointers = map(PoolPointer.of, read_prefix(runtime.table, prefix))
    return [Collection(runtime, caller, pool) for pointer in pointers if (pool := _follow(runtime, caller, pointer))]


def require_note(notes: Notes, note_id: int, what: str = "Note") -> None:
    if note_id not in notes.view.slots:
        raise NotFound(f"{what} not found")


def _follow(runtime: Runtime, caller: Caller, pointer: PoolPointer) -> PoolItem | None:
    pool = find_pool(runtime, caller, pointer.pool_name)
    return pool if pool and pool.id == pointer.pool_id else None
