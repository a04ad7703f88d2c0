"""A case's turns, written as an agent writes them: one write a turn, with rising dates."""

from datetime import UTC, datetime, timedelta

from benchmarks.peer import Peer

_START = datetime(2025, 1, 6, 9, tzinfo=UTC)
_BETWEEN_TURNS = timedelta(minutes=1)
_BETWEEN_SESSIONS = timedelta(days=14)
_NO_TURN = "-"


class Dialogue:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._date = _START
        self._session = 1

    def user(self, content: str) -> str:
        """Returns the message's id."""
        return self._say("user", content)

    def assistant(self, content: str) -> None:
        if content != _NO_TURN:
            self._say("assistant", content)

    def next_session(self) -> None:
        self._session += 1
        self._date += _BETWEEN_SESSIONS

    def _say(self, role: str, content: str) -> str:
        self._date += _BETWEEN_TURNS
        return self._peer.write(self._date, [{"role": role, "content": content}], str(self._session))[0]
