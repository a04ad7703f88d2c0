"""One instance's in-memory view of a namespace, and how it catches up with the log."""

import threading
from collections.abc import Callable, Iterable
from typing import Generic, Protocol, TypeVar

from recite.store.item import Item
from recite.store.journal import roll_forward
from recite.store.keys import Namespace
from recite.store.log import HEAD, INDEXED, Change, Entry, Head, entry_key, indexed_writes, read_head, read_tail, seq_of
from recite.store.snapshots import Saveable, Snapshots, backlog, interval, saved_bytes
from recite.store.table import LAST, Conflict, Key, Put, Row, Table, key_of, read_range
from recite.store.tail import read_rows

# A view that is built from its rows is weighed this often.
ROWS_A_WEIGHING = 100


class View(Saveable, Protocol):
    """What is derived from a namespace's indexed rows. It must not depend on the order in which they arrive."""

    def growth(self, sks: Iterable[str]) -> int:
        """How many of these rows would be new notes or passages."""

    def runs(self, sks: list[str]) -> list[list[str]]:
        """See `tail.Runs`."""

    def put(self, row: Row) -> None:
        """Add the row, or replace the one with its sort key."""

    def drop(self, sk: str) -> None:
        """Remove the row, if it is there."""


V = TypeVar("V", bound=View)
Stored = TypeVar("Stored", bound=Item)


class Replica(Generic[V]):
    def __init__(
        self,
        table: Table,
        snapshots: Snapshots,
        namespace: Namespace,
        new_view: Callable[[], V],
        admit: Callable[[int], None],
    ) -> None:
        """`admit` makes room for a view of so many bytes, or raises."""
        self.table = table
        self.snapshots = snapshots
        self.namespace = namespace
        self.lock = threading.RLock()
        self.view = new_view()
        self.head = Head.at(namespace.key(HEAD))
        """As of the last `catch_up`."""
        self._new_view, self._admit = new_view, admit
        self._epoch: int | None = None
        self._position = 0
        self._newest_row = 0

    def catch_up(self, *, from_rows: bool = False) -> None:
        """Bring the view to the head, in one round trip if nothing changed. Raises `Conflict` on meeting a write."""
        if self._epoch is None:
            entries: list[Entry] = []
            head = read_head(self.table, self.namespace)
        else:
            entries, head = read_tail(self.table, self.namespace, self._position)
        if head.journal:
            roll_forward(self.table, self.namespace, head)
        if head.guard is None or head.erasing:
            self.view, self._epoch, self._newest_row = self._new_view(), None, 0
        else:
            if not from_rows and not self._can_follow(entries, head) and self._restore(head):
                entries, head = read_tail(self.table, self.namespace, self._position)
            if from_rows or not self._can_follow(entries, head):
                self._rebuild(head)
                if not from_rows and (head.snapshot or backlog(head) >= interval(self.view)):
                    self.snapshots.request(self.namespace)
                entries, head = read_tail(self.table, self.namespace, self._position)
            self._replay([entry for entry in entries if entry.seq <= head.seq], head)
        self.head = head

    def apply(self, entry: Entry, change: Change) -> None:
        """Take in this instance's own commit without reading it back."""
        writes = indexed_writes(self.namespace, change)
        for key, write in writes:
            if isinstance(write, Put):
                self.view.put(write.row)
            else:
                self.view.drop(key.sk)
        self._epoch, self._position = self.head.epoch, entry.seq
        # Asked again with each further interval, in case a request was lost.
        if backlog(self.head) % interval(self.view) < len(writes) and backlog(self.head) >= interval(self.view):
            self.snapshots.request(self.namespace)

    def fetch(self, kind: type[Stored], sks: Iterable[str]) -> dict[str, Stored]:
        """The indexed rows as the view knows them. Raises `Conflict` if one has changed since."""
        pk = self.namespace.pk
        keys = [Key(pk, sk) for sk in dict.fromkeys(sks)]
        rows = self.table.batch_get(keys) if keys else {}
        if len(rows) < len(keys) or any(seq_of(row) > self.head.seq for row in rows.values()):
            raise Conflict
        return {key.sk: kind.of(rows[key]) for key in keys}

    def _can_follow(self, entries: list[Entry], head: Head) -> bool:
        return head.epoch == self._epoch and head.trimmed <= self._position and not any(e.rebuild for e in entries)

    def _restore(self, head: Head) -> bool:
        self._admit(saved_bytes(head))
        view = self._new_view()
        if not self.snapshots.restore(head, view):
            return False
        self.view, self._epoch, self._position, self._newest_row = view, head.epoch, head.snapshot["seq"], 0
        return True

    def _rebuild(self, head: Head) -> None:
        """Rows written during the read may or may not be seen. Replaying the log from `head` settles them."""
        view, seen = self._new_view(), {}
        for row in read_range(self.table, self.namespace.pk, INDEXED, INDEXED + LAST):
            view.put(row)
            seen[key_of(row).sk] = seq_of(row)
            if len(seen) % ROWS_A_WEIGHING == 0:
                self._admit(view.nbytes)
        position = head.seq if self._saw_last_commit(head, seen) else head.seq - 1
        newest = max(seen.values(), default=0)
        self.view, self._epoch, self._position, self._newest_row = view, head.epoch, position, newest

    def _saw_last_commit(self, head: Head, seen: dict[str, int]) -> bool:
        """A transaction's rows appear one by one, so the head can be read before the rows that came with it."""
        if head.seq <= head.trimmed:
            return True
        last = Entry.find(self.table, entry_key(self.namespace, head.seq))
        return (
            last is not None
            and all(seen.get(sk, 0) >= last.seq for sk in last.puts)
            and all(seen.get(sk, last.seq) >= last.seq for sk in last.drops)
        )

    def _replay(self, entries: list[Entry], head: Head) -> None:
        # A query is not atomic: a commit may land while it runs, and then the pieces disagree.
        whole = len(entries) == head.seq - self._position and head.seq >= self._newest_row
        if not whole or head.journal or head.erasing or not self._can_follow(entries, head):
            raise Conflict
        written_at: dict[str, int | None] = {}
        for entry in entries:
            written_at |= dict.fromkeys(entry.drops) | dict.fromkeys(entry.puts, entry.seq)
        wanted = {self.namespace.key(sk): seq for sk, seq in written_at.items() if seq is not None}
        rows = read_rows(self.table, wanted, self.view.runs)
        if any(key not in rows or seq_of(rows[key]) != seq for key, seq in wanted.items()):
            raise Conflict
        for sk, seq in written_at.items():
            if seq is None:
                self.view.drop(sk)
            else:
                self.view.put(rows[self.namespace.key(sk)])
        self._position = head.seq
