"""Holds the turns on disk between reading and sending, and gives them back oldest first."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from recite.api.v1.basics import to_ms
from recite.text.injection import injection_reason
from recite_cli.histories.turns import Thread, as_label, pieces

# Well within the API's limits, so that the worker reads each write in seconds and compares all of its claims.
WRITE_MESSAGES = 20
WRITE_CHARACTERS = 30_000


class Write(NamedTuple):
    peer: str
    session: str
    fields: dict[str, Any]
    messages: list[dict[str, Any]]


class Spool:
    def __init__(self, peer: str) -> None:
        self._peer = peer
        # SQLite unlinks a database without a name as it opens it, so not even a kill leaves the text behind.
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE turns (peer, session, id, said_at, fields, message)")
        self._database.execute("CREATE UNIQUE INDEX once ON turns (peer, session, id)")
        self._database.execute("CREATE INDEX oldest_first ON turns (peer, said_at)")

    def close(self) -> None:
        self._database.close()

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM turns").fetchone()[0])

    def add(self, thread: Thread, notices: Counter[str]) -> None:
        fields = json.dumps({"infer": thread.infer, "agent_id": thread.agent, "metadata": thread.metadata})
        for turn in thread.turns:
            texts = [each for each in pieces(turn.content) if each.strip()]
            if len(texts) > 1:
                notices["Messages over the server's limit were split."] += 1
            if turn.said_at is None:
                notices["Messages with no date at all are dated by their import."] += 1
            for place, text in enumerate(texts, start=1):
                key = as_label(turn.id if place == 1 else f"{turn.id}-part-{place}")
                message = {"id": key, "role": turn.role, "content": text, "name": turn.name}
                message["created_at"] = turn.said_at.isoformat() if turn.said_at else None
                given = json.dumps({name: value for name, value in message.items() if value}, ensure_ascii=False)
                said_at = to_ms(turn.said_at or datetime.max.replace(tzinfo=UTC))
                row = (thread.peer or self._peer, thread.session, key, said_at, fields, given)
                if not self._database.execute("INSERT OR IGNORE INTO turns VALUES (?, ?, ?, ?, ?, ?)", row).rowcount:
                    notices["Skipped messages that the files hold twice."] += 1

    def writes(self) -> Iterator[Write]:
        """By the date of each turn, since a late arrival has the server compare again what followed it."""
        write, size = None, 0
        rows = self._database.execute("SELECT peer, session, fields, message FROM turns ORDER BY peer, said_at, rowid")
        for peer, session, fields, stored in rows:
            message = json.loads(stored)
            alone = Write(peer, session, json.loads(fields), [message])
            # The server quarantines a whole write, so a message that it will hold back is given one to itself.
            length = WRITE_CHARACTERS if injection_reason(message["content"]) else len(message["content"])
            has_room = write and len(write.messages) < WRITE_MESSAGES and size + length <= WRITE_CHARACTERS
            if write and has_room and write[:3] == alone[:3]:
                write.messages.append(message)
                size += length
            else:
                if write:
                    yield write
                write, size = alone, length
        if write:
            yield write
