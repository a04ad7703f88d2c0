"""Reads and writes namespaces through a byte-bounded cache of their replicas."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

from recite.domain.errors import TooLarge
from recite.store.contention import retry_on_conflict
from recite.store.journal import commit
from recite.store.keys import Namespace
from recite.store.log import Change, indexed_writes
from recite.store.replica import Replica, V
from recite.store.snapshots import Snapshots
from recite.store.table import Put, Table

T = TypeVar("T")
R = TypeVar("R")
# What an empty replica costs, so that a flood of empty namespaces is bounded too.
OVERHEAD_BYTES = 32 * 1024
# Saving or loading a snapshot needs about three times the view, and a function has 1,769 MB.
MAX_VIEW_BYTES = 500 * 10**6


class Replicas:
    """Callbacks see a view that is up to date and locked. They run again if they, or the commit, raise `Conflict`."""

    def __init__(self, table: Table, snapshots: Snapshots, max_bytes: int, max_items: int) -> None:
        self._table, self._snapshots = table, snapshots
        self._max_items = max_items
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._cached: OrderedDict[Namespace, Replica[Any]] = OrderedDict()
        self._sizes: dict[Namespace, int] = {}
        self._bytes = 0

    def read(self, namespace: Namespace, new_view: Callable[[], V], look: Callable[[Replica[V]], T]) -> T:
        return self.read_many([namespace], new_view, lambda replicas: look(replicas[0]))

    @retry_on_conflict
    def read_many(
        self, namespaces: Sequence[Namespace], new_view: Callable[[], V], look: Callable[[list[Replica[V]]], T]
    ) -> T:
        replicas = [self._replica(namespace, new_view) for namespace in namespaces]
        with ExitStack() as stack:
            # Everyone locks in one order, so no two readers can wait for each other.
            for replica in sorted(replicas, key=lambda replica: replica.namespace):
                stack.enter_context(replica.lock)
                stack.callback(self._weigh, replica)
                replica.catch_up()
            return look(replicas)

    def write(self, namespace: Namespace, new_view: Callable[[], V], decide: Callable[[Replica[V], Change], T]) -> T:
        """Commit what `decide` puts into the change, provided that nothing else was written since it looked."""
        return self.write_then(namespace, new_view, decide, lambda _, result: result)

    def write_then(
        self,
        namespace: Namespace,
        new_view: Callable[[], V],
        decide: Callable[[Replica[V], Change], T],
        reply: Callable[[Replica[V], T], R],
    ) -> R:
        """As `write`, with a reply made from the view just after the commit. `reply` must not raise `Conflict`."""

        def attempt(replica: Replica[V]) -> R:
            change = Change()
            result = decide(replica, change)
            if change.writes or change.guarded:
                self._require_room(replica, change)
                replica.apply(commit(self._table, namespace, replica.head, change), change)
            return reply(replica, result)

        return self.read(namespace, new_view, attempt)

    def _require_room(self, replica: Replica[Any], change: Change) -> None:
        """Only growth is refused, so a full namespace can still be corrected and emptied."""
        view, writes = replica.view, indexed_writes(replica.namespace, change)
        added = view.growth(key.sk for key, write in writes if isinstance(write, Put))
        if added and (len(view) + added > self._max_items or view.nbytes > MAX_VIEW_BYTES):
            raise TooLarge(
                f"This memory is full: it may hold {self._max_items:,} notes or passages, with an index of "
                f"{MAX_VIEW_BYTES // 10**6} MB. Delete some, or use another agent, pool or peer."
            )

    def _replica(self, namespace: Namespace, new_view: Callable[[], V]) -> Replica[V]:
        with self._lock:
            if namespace not in self._cached:
                self._cached[namespace] = Replica(self._table, self._snapshots, namespace, new_view)
            self._cached.move_to_end(namespace)
            return self._cached[namespace]

    def _weigh(self, replica: Replica[Any]) -> None:
        size = replica.view.nbytes + OVERHEAD_BYTES
        with self._lock:
            if replica.namespace in self._cached:
                self._bytes += size - self._sizes.get(replica.namespace, 0)
                self._sizes[replica.namespace] = size
            while self._bytes > self._max_bytes and len(self._cached) > 1:
                evicted, _ = self._cached.popitem(last=False)
                self._bytes -= self._sizes.pop(evicted, 0)
