"""What one run of the check knows, and what it has made."""

import secrets
from dataclasses import dataclass, field

from recite_cli.check.interrupts import Interrupts
from recite_client import Recite

READ, WRITE = "memory.read", "memory.write"
NOTE_MARK = "recite_check"


class LeftOut(Exception):
    """Why a step cannot run, or cannot run safely."""


@dataclass
class Trial:
    client: Recite
    seconds: float
    """How long to wait for each job."""
    name: str = field(default_factory=lambda: f"recite-check-{secrets.token_hex(8)}")
    """Of its peer, its session and its file, and in its note. No existing data can have it."""
    interrupts: Interrupts = field(default_factory=Interrupts)
    scopes: list[str] = field(default_factory=list)
    bound_peer: str | None = None
    stalled: bool = False
    derived: bool = False
    made: set[str] = field(default_factory=set)
    """Of note, session, and peer with its document. Each is added before it is sent: a lost reply can hide a write."""
    note_id: int | None = None
    event_id: str | None = None
    source_id: str | None = None
    open_events: set[str] = field(default_factory=set)
    """Those not seen to succeed. One that fails stays in the account's list of events, even after an erasure."""

    def require(self, *scopes: str) -> None:
        if missing := [each for each in scopes if each not in self.scopes]:
            raise LeftOut(f"The key lacks {' and '.join(missing)}.")
