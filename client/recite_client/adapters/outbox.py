"""Messages that the server has not acknowledged yet."""

import logging
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from recite_client.adapters.conversation import Conversation, Said

MAX_MESSAGES_A_WRITE = 100
MAX_CHARACTERS_A_WRITE = 500_000
"""JSON takes up to six bytes for a character, and a request may have 4 MB."""
MAX_CHARACTERS = 20_000_000
MAX_WRITES = 10_000

logger = logging.getLogger("recite_client")


@dataclass(eq=False)
class Write:
    conversation: Conversation
    messages: list[Said] = field(default_factory=list)
    characters: int = 0
    said_at: datetime = field(default_factory=lambda: datetime.now(UTC).astimezone())


class Outbox:
    """Lives in this process alone, and drops its oldest writes when it is full. Threads can share one."""

    def __init__(self) -> None:
        self._writes: list[Write] = []
        self._lock = threading.Lock()

    def add(self, conversation: Conversation, messages: Iterable[Said]) -> list[Write]:
        """The messages as writes within the server's limits."""
        writes: list[Write] = []
        for message in messages:
            if not writes or not _has_room(writes[-1], message):
                writes.append(Write(conversation))
            writes[-1].messages.append(message)
            writes[-1].characters += len(message.text)
        with self._lock:
            self._writes += writes
            held = sum(write.characters for write in self._writes)
            while len(self._writes) > len(writes) and (held > MAX_CHARACTERS or len(self._writes) > MAX_WRITES):
                dropped = self._writes.pop(0)
                held -= dropped.characters
                logger.error("Too much is waiting for Recite, so %d messages were dropped", len(dropped.messages))
        return writes

    def waiting(self, peer: str | None = None) -> list[Write]:
        """Oldest first."""
        with self._lock:
            return [write for write in self._writes if peer in (None, write.conversation.peer)]

    def remove(self, done: Write) -> None:
        with self._lock:
            self._writes = [write for write in self._writes if write is not done]


def _has_room(write: Write, message: Said) -> bool:
    return len(write.messages) < MAX_MESSAGES_A_WRITE and write.characters + len(message.text) <= MAX_CHARACTERS_A_WRITE
