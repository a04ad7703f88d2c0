"""One peer of the /v1 API, as the quality protocols use it."""

from datetime import datetime
from itertools import count
from typing import Any

import httpx

from benchmarks.server import Agent

_WORKSPACE = "/v1/workspaces/default"
_TOP_K = 20
_NOT_WITHDRAWN = ("current", "disputed", "superseded")
_PAGE_SIZE = 200
_POLL_SECONDS = 0.02
_TIMEOUT_SECONDS = 120


class Peer:
    def __init__(self, agent: Agent, name: str) -> None:
        self._agent = agent
        self._name = name
        self._sessions = count(1)

    def write(self, date: datetime, messages: list[dict[str, str]], session: str | None = None) -> list[str]:
        """Adds to the session, or to a new one, waits until that is derived, and returns the messages' ids."""
        body = {"peer_id": self._name, "created_at": date.isoformat(), "messages": messages}
        path = f"{_WORKSPACE}/sessions/{self._name}-{session or next(self._sessions)}/messages"
        receipt = self._agent.post(path, body)
        event = self._agent.wait_for_event(receipt["event_id"], _POLL_SECONDS, _TIMEOUT_SECONDS)
        # A quarantined write's turns are never cited, which the figures count as misses.
        if event["status"] not in ("succeeded", "quarantined"):
            raise SystemExit(f"A write to {self._name} was not derived: {event}")
        return list(receipt["message_ids"])

    def ask(self, query: str, preset: str | None, **fields: int) -> Any:
        body = {"query": query, "top_k": _TOP_K, **fields} | ({"preset": preset} if preset else {})
        return self._agent.post(f"{_WORKSPACE}/peers/{self._name}/ask", body)

    def profile(self) -> Any:
        """None from a release that has no profiles."""
        try:
            return self._agent.get(f"{_WORKSPACE}/peers/{self._name}/profile")
        except httpx.HTTPStatusError as error:
            if error.response.status_code != httpx.codes.NOT_FOUND:
                raise
            return None

    def withdraw(self, claim_id: str) -> None:
        path = f"{_WORKSPACE}/claims/{claim_id}"
        self._agent.delete(path, head_revision=self._agent.get(path)["head_revision"])

    def cited_by_claims(self, *states: str) -> set[str]:
        """The ids of the messages that those claims cite."""
        return set(cited(self.claims(*states)))

    def claims(self, *states: str) -> list[Any]:
        """The claims in these states, or all that are not withdrawn, latest first."""
        states = states or _NOT_WITHDRAWN
        claims: list[Any] = []
        for page in count(1):
            body = {"peer_id": self._name, "state": states, "page": page, "page_size": _PAGE_SIZE}
            listed = self._agent.post(f"{_WORKSPACE}/claims/list", body)
            claims += listed["items"]
            if page * _PAGE_SIZE >= listed["total"]:
                break
        return claims


def standing(reply: Any) -> list[str]:
    """The texts of the blocks that are not marked superseded."""
    return [block["text"] for block in reply["blocks"] if block.get("state") != "superseded"]


def cited(statements: list[Any]) -> list[str]:
    """The ids of the messages that blocks or claims cite, in order."""
    return [citation["message_id"] for statement in statements for citation in statement["citations"]]
