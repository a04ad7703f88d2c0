"""Reads and writes namespaces through a byte-bounded cache of their replicas."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from recite.domain.errors import Misconfigured, TooLarge
from recite.store.budget import COPIES_TO_LOAD, MAX_VIEW_BYTES, Budget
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


class Replicas:
    """Callbacks see a view that is up to date and locked. They run again if they, or the commit, raise `Conflict`."""

    def __init__(self, table: Table, snapshots: Snapshots, budget: Budget, max_items: int) -> None:
        self._table, self._snapshots = table, snapshots
        self._max_items = max_items
        self._budget = budget
        self._lock = threading.Lock()
        self._cached: OrderedDict[Namespace, Replica[Any]] = OrderedDict()
        self._sizes: dict[Namespace, int] = {}
        self._bytes = 0
        self._open: list[Namespace] = []
        """Those in use, whose memory eviction would not free."""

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
                stack.enter_context(self._opened(replica))
                replica.catch_up()
                self._weigh(replica)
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

    def make_room(self, nbytes: float) -> None:
        """Evict views until this much more fits beside the cache."""
        with self._lock:
            self._evict(self._budget.room_bytes - nbytes, set(self._open))

    def _admit(self, namespace: Namespace, nbytes: int) -> None:
        """Lambda kills a function that runs out of memory, and the caller never learns why."""
        with self._lock:
            held = sum(self._sizes.get(other, 0) for other in set(self._open) - {namespace})
        needed = held + COPIES_TO_LOAD * nbytes
        if needed > self._budget.room_bytes:
            raise Misconfigured(
                f"This memory's index does not fit: loading it takes at least {needed / 10**6:,.0f} MB, and the "
                f"function has {self._budget.room_bytes / 10**6:,.0f} MB to spare. Deploy with a larger MemorySize."
            )
        self.make_room(needed - held)

    def _require_room(self, replica: Replica[Any], change: Change) -> None:
        """Only growth is refused, so a full namespace can still be corrected and emptied."""
        view, writes = replica.view, indexed_writes(replica.namespace, change)
        added = view.growth(key.sk for key, write in writes if isinstance(write, Put))
        if added and (len(view) + added > self._max_items or view.nbytes > self._budget.view_bytes):
            larger = " A larger MemorySize allows a larger index." if self._budget.view_bytes < MAX_VIEW_BYTES else ""
            raise TooLarge(
                f"This memory is full: it may hold {self._max_items:,} notes or passages, with an index of "
                f"{self._budget.view_bytes // 10**6} MB. Delete some, or use another agent, pool or peer.{larger}"
            )

    def _replica(self, namespace: Namespace, new_view: Callable[[], V]) -> Replica[V]:
        with self._lock:
            if namespace not in self._cached:
                admit = partial(self._admit, namespace)
                self._cached[namespace] = Replica(self._table, self._snapshots, namespace, new_view, admit)
            self._cached.move_to_end(namespace)
            return self._cached[namespace]

    @contextmanager
    def _opened(self, replica: Replica[Any]) -> Iterator[None]:
        with self._lock:
            self._open.append(replica.namespace)
        try:
            yield
        finally:
            with self._lock:
                self._open.remove(replica.namespace)
            self._weigh(replica)

    def _weigh(self, replica: Replica[Any]) -> None:
        size = replica.view.nbytes + OVERHEAD_BYTES
        with self._lock:
            if replica.namespace in self._cached:
                self._bytes += size - self._sizes.get(replica.namespace, 0)
                self._sizes[replica.namespace] = size
            # The latest stays even if it is larger than the cache, or each of its requests would load it again.
            self._evict(self._budget.cache_bytes, {*self._open, *islice(reversed(self._cached), 1)})

    def _evict(self, most_bytes: float, spared: set[Namespace]) -> None:
        while self._bytes > most_bytes:
            oldest = next((namespace for namespace in self._cached if namespace not in spared), None)
            if oldest is None:
                return
            del self._cached[oldest]
            self._bytes -= self._sizes.pop(oldest, 0)
