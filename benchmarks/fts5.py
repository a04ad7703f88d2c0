"""The baseline: SQLite FTS5 with its default tokenizer unless one is named, and the query's words joined by OR."""

import re
import sqlite3
from collections.abc import Iterable


class Fts5:
    def __init__(self, texts: Iterable[str], tokenizer: str = "unicode61") -> None:
        self._db = sqlite3.connect(":memory:")
        self._db.execute(f"CREATE VIRTUAL TABLE notes USING fts5(content, tokenize={tokenizer})")
        self._db.executemany("INSERT INTO notes (rowid, content) VALUES (?, ?)", enumerate(texts))

    def search(self, query: str, limit: int = 20) -> list[int]:
        """The positions of the best texts."""
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        rows = self._db.execute("SELECT rowid FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?", (words, limit))
        return [position for (position,) in rows]
