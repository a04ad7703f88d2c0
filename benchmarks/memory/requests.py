"""What the functions are asked: every namespace and model that each can reach, with long texts among the short."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from benchmarks.memory.loading import POOL, ingest
from benchmarks.speed import calls
from benchmarks.speed.calls import KEY, WORKSPACE, Call
from benchmarks.speed.loading import NAME
from benchmarks.speed.texts import Texts
from recite.api.fields import MAX_QUERY_CHARACTERS
from recite.api.mem.notes import MAX_BATCH
from recite.domain.access import ALL_SCOPES
from recite_local.payload import Request
from tests.documents import pdf

_ADMIN_KEY, _LEAVER = "benchmark-admin-key", "leaver"
SETTINGS = {"RECITE_ADMIN_KEY": _ADMIN_KEY, "MEM_API_KEYS": f"{KEY}:{NAME},{_LEAVER}-key:{_LEAVER}"}
QUESTIONS, MESSAGES, PDF_PAGES = 3, 10, 30
_LONG_SENTENCES = 20


def requests() -> Iterator[Request]:
    texts = Texts("memory")
    questions = [*(texts.question() for _ in range(QUESTIONS)), _long(texts)[:MAX_QUERY_CHARACTERS]]
    for call in (*_writes(texts), *_listings()):
        yield call.request()
    yield with_key(_ADMIN_KEY, Call("/admin/keys", {}))
    yield replace(with_key(f"{_LEAVER}-key", Call("/mem/agent", {"confirm": _LEAVER})), method="DELETE")
    for number, question in enumerate(questions):
        yield from (call.request() for call in _searches(question, number))
        yield _tool("recall", query=question, pools=[POOL], preset="accuracy")
        yield _tool("ask", query=question, peer_id=NAME)


def new_account() -> Request:
    return with_key(_ADMIN_KEY, Call("/admin/keys", {}, {"account": "copy", "agent": NAME, "scopes": list(ALL_SCOPES)}))


def with_key(key: str, call: Call) -> Request:
    return replace(call.request(), headers=[(b"authorization", f"Bearer {key}".encode())])


def _long(texts: Texts) -> str:
    return " ".join(texts.message() for _ in range(_LONG_SENTENCES))


def _writes(texts: Texts) -> Iterator[Call]:
    """Each leaves the worker a job or a snapshot."""
    yield calls.write_note(_long(texts))
    yield Call("/mem/notes/batch", {}, {"notes": [{"content": texts.note()} for _ in range(MAX_BATCH)]})
    yield Call(f"/mem/pools/{POOL}/notes", {}, {"content": _long(texts)})
    yield calls.write_message(_long(texts))
    yield from (calls.write_message(texts.message()) for _ in range(MESSAGES))
    yield ingest("manual.pdf", pdf([[texts.note()[:80] for _ in range(40)] for _ in range(PDF_PAGES)]))


def _listings() -> Iterator[Call]:
    for path in ("/mem/notes", f"/mem/pools/{POOL}/notes", "/v1/sources"):
        yield Call(path, {"limit": "100"})
    for path in ("/mem/core", "/mem/stats", "/v1/access", "/v1/export", "/console"):
        yield Call(path, {})
    yield Call("/v1/export", {"peer_id": NAME})
    yield Call(f"{WORKSPACE}/peers/{NAME}/profile", {})
    yield Call(f"{WORKSPACE}/peers/{NAME}", {})
    yield Call(f"{WORKSPACE}/claims/list", {}, {"peer_id": NAME})


def _searches(question: str, number: int) -> Iterator[Call]:
    yield Call("/mem/recall", {"q": question, "pools": POOL, "preset": "accuracy", "limit": "100"})
    yield Call(f"{WORKSPACE}/peers/{NAME}/ask", {}, {"query": question})
    yield Call(f"{WORKSPACE}/claims/query", {}, {"peer_id": NAME, "query": question})
    yield Call("/v1/query", {}, {"query": question})
    modal = {"mode": "context", "idempotencyKey": f"benchmark-{number}", "peer_ids": [NAME]}
    yield Call("/v1/query", {}, modal | {"query": question})


def _tool(name: str, **arguments: Any) -> Request:
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
    request = Call("/mcp", {}, message).request()
    json_only = [(b"content-type", b"application/json"), (b"accept", b"application/json, text/event-stream")]
    return replace(request, headers=[*request.headers, *json_only])
