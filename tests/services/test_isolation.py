"""Walks every route in the OpenAPI document. A new parameter or required field fails here until it has a value."""

import base64
import re
from typing import NamedTuple

import pytest

from recite_local.openapi import merged_document
from tests.pages import served_page
from tests.services.calls import INJECTION, Peer, W, refused, user
from tests.services.notes import calls as mem
from tests.services.queries import ask, ingest, post

SCOPES = {"memory.read", "memory.write", "ingest", "query"}
SECRET = "Zanzibar"
SOURCE_ROUTES = ("/v1/ingest/", "/v1/sources")
KINDS = {"/agent/events/": "erasure", "/notes/": "note", "/events/": "event", "/claims/": "claim"}
KINDS |= {"/peers/{peer}/messages/": "message"}
KINDS |= dict.fromkeys(SOURCE_ROUTES, "source")
READING_POSTS = ("/list", "/query", "/ask", "/representation")
# These name only labels, which every account has its own of: they answer with nothing, or create the caller's own.
OPEN_TO_ANY_LABEL = re.compile(r"/(ask|context|profile|representation|messages)$|^put /mem/core|/core.*/history$")


class Route(NamedTuple):
    method: str
    path: str
    query: list[str]
    fields: list[str] | None

    @property
    def scope(self):
        if self.path == "/v1/access":
            return None
        if self.path == "/v1/query":
            return "query"
        if self.path.startswith(SOURCE_ROUTES):
            return "ingest"
        return "memory.read" if self.reads else "memory.write"

    @property
    def reads(self):
        return self.method == "get" or self.path.endswith(READING_POSTS)

    @property
    def needs_existing(self):
        named = "{" in self.path.removeprefix("/v1/workspaces/{ws}") or "key" in self.query
        return named and not OPEN_TO_ANY_LABEL.search(f"{self.method} {self.path}")

    def call(self, client, values, workspace="default"):
        kind = next((kind for part, kind in KINDS.items() if part in self.path), "label")
        values = values | {"ws": workspace, "id": values[kind]}
        params = {name: values[name] for name in self.query}
        body = None if self.fields is None else {name: values[name] for name in self.fields}
        if self.path == "/v1/ingest/file":
            body["contentBase64"] = base64.b64encode(b"The ferry leaves at nine.").decode()
        if self.method == "patch" and kind == "note":
            body = {"importance": 9}
        if self.method == "delete" and kind == "claim":
            body = {"head_revision": values["head_revision"]}
        return client.request(self.method, self.path.format_map(values), params=params, json=body)


@pytest.fixture(scope="module")
def routes():
    document = merged_document()

    def required(operation):
        if "requestBody" not in operation:
            return None
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        name = re.findall(r"schemas/([\w-]+)", str(schema))[-1]
        return document["components"]["schemas"][name].get("required", [])

    found = [
        Route(method, path, query, required(operation))
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
        if path.startswith(("/v1", "/mem")) and path not in ("/mem", "/mem/health")
        for query in [[p["name"] for p in operation.get("parameters", []) if p["in"] == "query" and p["required"]]]
    ]
    assert len(found) > 60
    # Routes that can create something go last, so that the others cannot find what the walk itself wrote.
    return sorted(found, key=lambda route: (not route.reads, not route.needs_existing))


@pytest.fixture
def deployment(deployment):
    deployment.default = deployment.instance(RECITE_URL_ALLOW="127.0.0.1")
    return deployment


@pytest.fixture(scope="module")
def page_url():
    with served_page() as url:
        yield url


@pytest.fixture
def owner(issue_key):
    return issue_key("owner")


@pytest.fixture
def values(owner, page_url):
    """The owner's ids, under the names that routes give them."""
    erasure = mem.ok(owner.delete("/mem/agent", params={"confirm": "agent"}), 202)
    sam = Peer(owner, "sam")
    claim = sam.learn(f"I live in {SECRET}.")
    note, target = mem.write_all(owner, f"I live in {SECRET}.", f"{SECRET} is warm.")
    mem.link(owner, note, target)
    for value in (f"Near {SECRET}", SECRET):
        mem.put(owner, "home", value)
    mem.create_pool(owner, "team")
    mem.write(owner, f"We live in {SECRET}.", pool="team")
    return {
        "claim": claim["id"],
        "event": sam.say(INJECTION, status="quarantined")["event_id"],
        "message": claim["citations"][0]["message_id"],
        "note": note,
        "notes": [{"content": "A note"}],
        "label": "sam",
        **dict.fromkeys(["peer", "peer_id"], "sam"),
        **dict.fromkeys(["q", "query"], "Where do I live?"),
        **dict.fromkeys(["content", "value"], "I live in Lima."),
        "session": sam.session(),
        "head_revision": claim["head_revision"],
        "messages": [user("I live in Lima.")],
        "target": target,
        "relationship": "related_to",
        "key": "home",
        "name": "team",
        "agent": "guest",
        "confirm": "agent",
        "erasure": erasure["event_id"],
        "source": ingest(owner, f"I live in {SECRET}."),
        "filename": "notes.txt",
        "url": page_url,
        "version": 1,
        "metadata": {"home": "Lima"},
        "records": [],
    }


def snapshot(owner, values):
    reads = [
        "/mem/notes",
        f"/mem/notes/{values['note']}",
        "/mem/core",
        "/mem/core/home/history",
        "/mem/pools",
        "/mem/stats",
        f"{W}/queue/status",
        f"{W}/peers/sam",
        "/v1/ingest/jobs",
        f"/v1/sources/{values['source']}",
    ]
    sam = Peer(owner, "sam")
    return [mem.ok(owner.get(path)) for path in reads], sam.claims(), sam.messages()


def test_another_account_can_neither_see_nor_change_anything(routes, issue_key, owner, values):
    stranger, before = issue_key("stranger"), snapshot(owner, values)
    for route in routes:
        reply = route.call(stranger, values)
        assert SECRET not in reply.text, route
        if route.needs_existing:
            assert reply.status_code == 404, (route, reply.text)
        else:
            assert reply.is_success or reply.status_code == 404, (route, reply.text)
    assert snapshot(owner, values) == before
    for route in routes:
        if route.reads:
            assert route.call(owner, values).is_success, route


def test_another_accounts_labels_and_sources_select_nothing(issue_key, owner, values):
    stranger, question = issue_key("stranger"), values["query"]
    for selectors in [{}, {"peer_ids": ["sam"]}, {"session_ids": [values["session"]]}]:
        assert SECRET in str(ask(owner, question, **selectors))
        assert ask(stranger, question, **selectors)["citations"] == []
    refused(post(stranger, question, source_ids=[values["source"]]), 400, "invalid_source")
    refused(Peer(stranger).post("Hello", source_ids=[values["source"]]), 400, "invalid_source")


def test_every_route_needs_a_key_with_its_scope_and_no_other(routes, issue_key, anonymous, admin, owner, values):
    before = snapshot(owner, values)
    lacking = {scope: issue_key("owner", scopes=sorted(SCOPES - {scope})) for scope in SCOPES}
    for route in routes:
        if route.scope:
            reply = route.call(lacking[route.scope], values)
            assert (reply.status_code, route.scope in reply.text) == (403, True), route
        assert route.call(anonymous, values).status_code == 401, route
        assert route.call(admin, values).status_code in (401, 403), route
        if route.path.startswith("/v1/workspaces/{"):
            refused(reply, 403, "forbidden_scope")
            refused(route.call(owner, values, workspace="other"), 400, "unsupported_workspace")
    assert snapshot(owner, values) == before
    only = {scope: issue_key("newcomer", scopes=[scope]) for scope in SCOPES}
    for route in routes:
        assert route.call(only[route.scope or "ingest"], values).status_code not in (401, 403), route
