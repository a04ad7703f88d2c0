"""The requests that are measured, and how one is made without a socket."""

import json
from typing import Any, NamedTuple
from urllib.parse import urlencode

from benchmarks.speed.loading import NAME
from recite_local.payload import Request

KEY = "benchmark-key"
WORKSPACE = "/v1/workspaces/default"


class Call(NamedTuple):
    """A GET with `query`, or a POST of `body`."""

    path: str
    query: dict[str, str]
    body: dict[str, Any] | None = None

    def request(self) -> Request:
        headers = [(b"authorization", f"Bearer {KEY}".encode()), (b"host", b"localhost")]
        method, body = ("POST", json.dumps(self.body).encode()) if self.body else ("GET", b"")
        return Request(method, self.path.encode(), urlencode(self.query).encode(), headers, body)


def recall(query: str) -> Call:
    return Call("/mem/recall", {"q": query})


def write_note(text: str) -> Call:
    return Call("/mem/notes", {}, {"content": text})


def read_core() -> Call:
    return Call("/mem/core", {})


def ask(query: str) -> Call:
    return Call(f"{WORKSPACE}/peers/{NAME}/ask", {}, {"query": query, "preset": "efficient"})


def write_message(text: str) -> Call:
    body = {"peer_id": NAME, "messages": [{"role": "user", "content": text}]}
    return Call(f"{WORKSPACE}/sessions/latest/messages", {}, body)
