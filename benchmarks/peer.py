"""One peer of the /v1 API, as the quality protocols use it."""

from datetime import datetime
from itertools import count
from typing import Any

from benchmarks.server import Agent

_WORKSPACE = "/v1/workspaces/default"
_TOP_K = 20
_PAGE_SIZE = 200
_POLL_SECONDS = 0.02
_TIMEOUT_SECONDS = 120


class Peer:
    def __init__(self, agent: Agent, name: str) -> None:
        self._agent = agent
        self._name = name
        self._sessions = count(1)

    def write(self, date: datetime, messages: list[dict[str, str]]) -> list[str]:
        """Adds a session, waits until it is derived, and returns its messages' ids."""
        body = {"peer_id": self._name, "created_at": date.isoformat(), "messages": messages}
        receipt = self._agent.post(f"{_WORKSPACE}/sessions/{self._name}-{next(self._sessions)}/messages", body)
        event = self._agent.wait_for_event(receipt["event_id"], _POLL_SECONDS, _TIMEOUT_SECONDS)
        # A quarantined write's turns are never cited, which the figures count as misses.
        if event["status"] not in ("succeeded", "quarantined"):
            raise SystemExit(f"A write to {self._name} was not derived: {event}")
        return list(receipt["message_ids"])

    def ask(self, query: str, preset: str) -> Any:
        body = {"query": query, "top_k": _TOP_K, "preset": preset}
        return self._agent.post(f"{_WORKSPACE}/peers/{self._name}/ask", body)

    def cited_by_claims(self, *states: str) -> set[str]:
        """The ids of the messages that any claim in these states cites."""
        claims: list[Any] = []
        for page in count(1):
            body = {"peer_id": self._name, "state": states, "page": page, "page_size": _PAGE_SIZE}
            listed = self._agent.post(f"{_WORKSPACE}/claims/list", body)
            claims += listed["items"]
            if page * _PAGE_SIZE >= listed["total"]:
                break
        return set(cited(claims))


def cited(statements: list[Any]) -> list[str]:
    """The ids of the messages that blocks or claims cite, in order."""
    return [citation["message_id"] for statement in statements for citation in statement["citations"]]
