"""A namespace's change log: gap-free entries that point at rows, and the head that orders all writers.

Rows whose sort key starts with `INDEXED` feed the namespace's view, and only they are logged.
"""

from collections import Counter
from dataclasses import dataclass, field

from pynamodb.attributes import BooleanAttribute

from recite.store.item import Integer, Item, Json, OptionalText, new_guard
from recite.store.keys import Namespace, ordered
from recite.store.table import Action, Delete, Key, Put, Row, Table, key_of, read_range

INDEXED = "i#"
ENTRY = "~log#"
# It sorts straight after the entries, so one query returns the log's tail and the head.
HEAD = "~log~"
MAX_KEYS_IN_AN_ENTRY = 2000


class Head(Item):
    epoch = Integer(default=new_guard)
    """Tells a namespace from an erased one of the same name."""
    seq = Integer(default=0)
    counts = Json(default=dict)
    journal = OptionalText()
    """Set while a committed change is still being copied from its journal into place."""
    erasing = BooleanAttribute(default=False)
    erasures = Integer(default=0)
    """Counts erasures of a part, each of which voids any snapshot that was begun before it."""
    rows = Integer(default=0)
    """How many times an indexed row has been written or dropped."""
    snapshot = Json(null=True)
    trimmed = Integer(default=0)
    """Entries up to here may be gone. `recalls_trimmed` says the same of the recall log."""
    recalls_trimmed = Integer(default=0)
    recalls_folded = Integer(default=0)
    """The position in the recall log of the latest totals."""


class Entry(Item):
    seq = Integer()
    puts = Json(default=list)
    drops = Json(default=list)
    rebuild = BooleanAttribute(default=False)
    """The change was too wide to list, so a view has to start again from the rows."""


@dataclass
class Change:
    """What one write does. It becomes visible whole or not at all, whatever its size."""

    writes: dict[Key, Put | Delete] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    guarded: list[Action] = field(default_factory=list)
    """A few actions with expectations of their own, applied at the moment of the commit."""

    def put(self, *items: Item) -> None:
        self.writes.update((item.address, item.put()) for item in items)

    def drop(self, *keys: Key) -> None:
        self.writes.update((key, Delete(key)) for key in keys)


def entry_key(namespace: Namespace, seq: int) -> Key:
    return namespace.key(ENTRY + ordered(seq))


def read_head(table: Table, namespace: Namespace) -> Head:
    """The head, which for a namespace that was never written is a new one at position 0."""
    return Head.find(table, namespace.key(HEAD)) or Head.at(namespace.key(HEAD))


def read_tail(table: Table, namespace: Namespace, position: int) -> tuple[list[Entry], Head]:
    """The entries after `position`, and the head."""
    rows = list(read_range(table, namespace.pk, entry_key(namespace, position + 1).sk, HEAD))
    head = Head.of(rows.pop()) if rows and key_of(rows[-1]).sk == HEAD else Head.at(namespace.key(HEAD))
    return [Entry.of(row) for row in rows], head


def seq_of(row: Row) -> int:
    """The position of the change that last wrote an indexed row."""
    return int(row["seq"]["N"])


def indexed_writes(namespace: Namespace, change: Change) -> list[tuple[Key, Put | Delete]]:
    pk = namespace.pk
    return [(key, write) for key, write in change.writes.items() if key.pk == pk and key.sk.startswith(INDEXED)]


def log_change(namespace: Namespace, change: Change, seq: int) -> Entry:
    """Stamp the change's indexed rows with `seq`, and return the entry that points at them."""
    entry = Entry.at(entry_key(namespace, seq), seq=seq)
    for key, write in indexed_writes(namespace, change):
        if isinstance(write, Put):
            write.row["seq"] = {"N": str(seq)}
        (entry.puts if isinstance(write, Put) else entry.drops).append(key.sk)
    if len(entry.puts) + len(entry.drops) > MAX_KEYS_IN_AN_ENTRY:
        return Entry.at(entry.address, seq=seq, rebuild=True)
    return entry
