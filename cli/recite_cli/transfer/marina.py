"""Reads one entity's memory from a Marina database, as the records of an export."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

from recite.api.mem.notes import NoteType, Relationship
from recite.store.keys import digest
from recite_cli.transfer.checking import BadInput, Line

Row = dict[str, Any]
# Each table with the columns that it cannot do without. Those that later releases of Marina added may be missing.
COLUMNS = {
    "notes": "id entity_name content created_at",
    "note_links": "source_id target_id relationship created_at",
    "core_memory": "entity_name key value version created_at updated_at",
    "core_memory_history": "entity_name key old_value new_value changed_at",
    "memory_pools": "id name created_by created_at",
}


class MarinaFile:
    def __init__(self, path: Path) -> None:
        try:
            with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
                database.row_factory = sqlite3.Row
                # One transaction, so that a Marina that is running cannot change the tables in between.
                database.execute("BEGIN")
                self._rows = {table: _read(database, table) for table in COLUMNS}
        except sqlite3.Error as error:
            raise BadInput(str(path), f"This cannot be read as a Marina database: {error}.") from None
        self.notices: Counter[str] = Counter()

    @property
    def entities(self) -> list[str]:
        rows = (row for table in self._rows.values() for row in table)
        return sorted({str(name) for row in rows if (name := row.get("entity_name") or row.get("created_by"))})

    def lines(self, entity: str) -> Iterator[Line]:
        """Its own notes and core memory, and the whole of each pool that it created or wrote in."""
        notes, pools = self._rows["notes"], {}
        joined = {row.get("pool_id") for row in notes if row["entity_name"] == entity}
        for row in self._rows["memory_pools"]:
            if row["created_by"] == entity or row["id"] in joined:
                pools[row["id"]] = name = re.sub(r"[/?#%]", "-", str(row["name"]))
                if name != row["name"]:
                    self.notices[f"The pool {row['name']} is called {name}, since a name is used in paths."] += 1
                yield _line(row, "pool", "created_by created_at", name=name)
        taken: dict[int, Row] = {}
        for row in notes:
            if row.get("pool_id") not in pools and row["entity_name"] != entity:
                continue
            if not str(row["content"] or "").strip():
                self.notices["Skipped notes without content."] += 1
                continue
            line = self._note(row, pools.get(row.get("pool_id")))
            taken[row["id"]] = line.fields
            yield line
        yield from self._links(taken)
        yield from self._core(entity)

    def _note(self, row: Row, pool: str | None) -> Line:
        note_type, importance, metadata = row.get("note_type") or "observation", row.get("importance"), {}
        if note_type not in get_args(NoteType):
            self.notices["Notes of a type that Recite lacks are observations, with marina_type in their metadata."] += 1
            note_type, metadata = "observation", {"marina_type": note_type}
        if isinstance(importance, int | float) and not 1 <= importance <= 10:
            self.notices["Importances outside 1 to 10 were brought within it."] += 1
            importance = min(max(importance, 1), 10)
        if row.get("pool_id") and pool is None:
            self.notices["Notes of a pool that no longer exists are personal notes."] += 1
        # Two databases can use the same numbers.
        identity = digest(repr([row[name] for name in ("entity_name", "created_at", "content")]))[:12]
        return _line(
            row,
            "note",
            "content created_at last_accessed recall_count",
            id=f"marina-{row['id']}-{identity}",
            pool=pool,
            author=row["entity_name"] if pool else None,
            note_type=note_type,
            importance=importance,
            metadata=metadata,
            written=_written(row["created_at"]),
        )

    def _links(self, notes: dict[int, Row]) -> Iterator[Line]:
        superseding = (
            row | {"source_id": row["id"], "target_id": row["supersedes_id"], "relationship": "supersedes"}
            for row in self._rows["notes"]
            if row.get("supersedes_id")
        )
        seen = set()
        for row in (*self._rows["note_links"], *superseding):
            source, target, relationship = notes.get(row["source_id"]), notes.get(row["target_id"]), row["relationship"]
            if not (source or target):
                continue
            if not (source and target) or source is target or source.get("pool") != target.get("pool"):
                self.notices["Skipped links that do not join two of the entity's notes, or two of one pool."] += 1
                continue
            if relationship not in get_args(Relationship):
                self.notices["Links of a kind that Recite lacks are related_to."] += 1
                relationship = "related_to"
            if (source["id"], target["id"], relationship) not in seen:
                seen.add((source["id"], target["id"], relationship))
                ends = {"source": source["id"], "target": target["id"], "pool": source.get("pool")}
                yield _line(row, "link", "created_at", relationship=relationship, **ends)

    def _core(self, entity: str) -> Iterator[Line]:
        entries = {row["key"]: row for row in self._rows["core_memory"] if row["entity_name"] == entity}
        histories: dict[str, list[Row]] = {key: [] for key in entries}
        for row in self._rows["core_memory_history"]:
            if row["entity_name"] == entity:
                histories.setdefault(row["key"], []).append(row)
        for key, history in histories.items():
            changes, written = [], 0
            # Marina keeps no version with a change. The last one made the present version.
            last = entries[key]["version"] if key in entries else len(history) + 1
            for left, row in enumerate(history, start=1 - len(history)):
                written = max(_written(row["changed_at"]), written + 1)
                version = max(last + left, 2) if isinstance(last, int) else last
                columns = "key old_value new_value changed_at"
                changes.append(_line(row, "core_change", columns, version=version, written=written))
            entry = entries.get(key) or _deleted(history)
            written = max(_written(entry["updated_at"]), written)
            yield _line(entry, "core", "key value version created_at updated_at", written=written)
            yield from changes


def _read(database: sqlite3.Connection, table: str) -> list[Row]:
    cursor = database.execute(f"SELECT rowid AS _row, * FROM {table} ORDER BY rowid")
    for column in set(COLUMNS[table].split()) - {name for name, *_ in cursor.description}:
        raise sqlite3.DataError(f"the table {table} has no column {column}")
    return [dict(row, _where=f"{table} row {row['_row']}") for row in cursor]


def _deleted(history: list[Row]) -> Row:
    return history[-1] | {"version": 0, "created_at": history[0]["changed_at"], "updated_at": history[-1]["changed_at"]}


def _written(at_time: Any) -> int:
    """A time that is not a number is reported when its record is checked."""
    return max(at_time * 1000, 1) if isinstance(at_time, int) else 1


def _line(row: Row, kind: str, columns: str, **others: Any) -> Line:
    fields = {"kind": kind} | {name: row.get(name) for name in columns.split()} | others
    return Line(row["_where"], {name: value for name, value in fields.items() if value is not None})
