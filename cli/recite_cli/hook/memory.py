"""The hook's requests for one peer. None is tried again, since the user is waiting."""

import json
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib import request
from urllib.parse import quote

import click

from recite_cli.connection import may_use_proxy, read_key, read_url, without_key
from recite_cli.hook.framing import MAX_TOKENS

WORKSPACE = "/v1/workspaces/default"


class Refused(click.ClickException):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"{message} (HTTP {status})")
        self.status = status


class Memory:
    def __init__(self, peer: str, *, chosen: bool) -> None:
        """A peer that the user has not `chosen` gives way to that of a bound key."""
        self.key = read_key("RECITE_API_KEY")
        self.url = read_url(self.key)
        self.peer = peer
        self._settled = chosen
        # With no handler for redirects, which would take the key elsewhere. Certificates load only for https.
        self._opener = request.OpenerDirector()
        self._opener.add_handler(request.HTTPSHandler() if self.url.startswith("https:") else request.HTTPHandler())
        if may_use_proxy(self.url):
            self._opener.add_handler(request.ProxyHandler())

    def profile(self) -> Any:
        return self._for_peer("/peers/{peer}/profile", "context")

    def ask(self, query: str, exclude_session: str) -> Any:
        question = {"query": query, "exclude_session": exclude_session, "max_tokens": MAX_TOKENS}
        return self._for_peer("/peers/{peer}/ask", "context", question)

    def record(self, session: str, messages: list[dict[str, str]]) -> None:
        self._for_peer(f"/sessions/{quote(session, safe='')}/messages", "event_id", {"messages": messages})

    def _for_peer(self, path: str, expect: str, body: dict[str, Any] | None = None) -> Any:
        """A bound key gets a 404 for any other peer. Asking whose it is only then saves other keys a round trip."""
        named = body if body is None or "{peer}" in path else body | {"peer_id": self.peer}
        try:
            return self._call(WORKSPACE + path.format(peer=quote(self.peer, safe="")), expect, named)
        except Refused as refusal:
            if self._settled or refusal.status != HTTPStatus.NOT_FOUND:
                raise
            self._settled = True
            self.peer = self._call("/v1/access", "credential")["credential"].get("peerId", self.peer)
            return self._for_peer(path, expect, body)

    def _call(self, path: str, expect: str, body: dict[str, Any] | None = None) -> Any:
        """The reply's JSON. One without the field `expect` came from something other than Recite."""
        # http.client writes headers as Latin-1.
        headers = {"Authorization": f"Bearer {self.key}".encode().decode("latin-1"), "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        try:
            with self._opener.open(request.Request(self.url + path, data, headers)) as response:
                status, text = response.status, response.read()
        except (OSError, HTTPException) as error:
            cause = without_key(str(getattr(error, "reason", error)), self.key)
            raise click.ClickException(f"Recite is out of reach at {self.url}: {cause}.") from error
        try:
            reply = json.loads(text)
        except ValueError:
            reply = None
        match reply:
            case dict() if status < HTTPStatus.MULTIPLE_CHOICES and expect in reply:
                return reply
            case {"error": {"message": str(message)}} | {"message": str(message)}:
                raise Refused(status, without_key(message, self.key))
        raise click.ClickException(f"{self.url} did not answer as Recite does (HTTP {status}). Check RECITE_URL.")
