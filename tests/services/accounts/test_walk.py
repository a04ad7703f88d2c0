"""Walks every operation in the OpenAPI document, and every MCP tool, with a key that is bound to one peer.

Each call is made three times: for another peer's things, for things that do not exist, and for the key's own.
An operation or a tool that is not listed here fails the walk.
"""

import base64
import json
import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pytest

from recite.store.table import key_of
from recite_local.openapi import merged_document
from tests.mcp.calls import Agent, items, request, result_of
from tests.pages import served_page
from tests.services.calls import INJECTION, Peer, W, user
from tests.services.notes import calls as mem
from tests.services.notes.calls import ok
from tests.stored import stored_rows

QUESTION = "Where do I live?"
ROOM = "room"
"""The session that both peers are in."""
PREPARED = "prepared"
"""A session that is meant for the other peer, who has yet to write in it."""
NOTED = "Yellowknife"
"""Marks /mem, which is no peer's."""


def some_id():
    return str(uuid.uuid4())


@dataclass
class Things:
    """One peer's. All its text holds `marker`. The defaults name nothing that exists."""

    peer: str
    marker: str
    claim: str = "mem_none"
    revision: str = "rev_none"
    message: str = "msg_none"
    event: str = field(default_factory=some_id)
    failed: str = field(default_factory=some_id)
    held: str = field(default_factory=some_id)
    held_too: str = field(default_factory=some_id)
    source: str = field(default_factory=some_id)
    held_source: str = field(default_factory=some_id)
    url: str = ""

    @property
    def session(self):
        return f"{self.peer}-chat"

    @property
    def telltales(self):
        return [value for name, value in vars(self).items() if name != "url"]


class Call(NamedTuple):
    ask: Callable[[Things], dict[str, Any]] = lambda _: {}
    """Gives the path's parameters with `params` and `json`, or a tool's arguments."""
    other: int = 404
    """The status for another peer's things."""
    shows: str | None = None
    """The one of its own things that the key must be shown."""


def of_peer(**more):
    return lambda t: {"peer": t.peer, **more}


def by_id(name):
    return lambda t: {"id": getattr(t, name)}


def in_body(make):
    return lambda t: {"json": make(t)}


def change(t, **more):
    return {"id": t.claim, "json": {"head_revision": t.revision, **more}}


def said(t, **more):
    return {"peer_id": t.peer, "messages": [user("Hello again.")], **more}


def live(**fields):
    return {"dryRun": False, "idempotencyKey": some_id(), **fields}


def file(text, **fields):
    return live(filename="a.txt", contentBase64=base64.b64encode(text.encode()).decode(), **fields)


def query(**fields):
    return {"mode": "answer", "query": QUESTION, "idempotencyKey": "same-key", **fields}


def listing(shows):
    return Call(other=200, shows=shows)


# In order: what removes the key's own things comes last.
OPEN = {
    "get /v1/access": [listing("peer")],
    "post /v1/workspaces": [Call(other=200)],
    "post /v1/workspaces/list": [Call(other=200)],
    "post W/peers": [Call(in_body(lambda t: {"id": t.peer}), shows="marker")],
    "post W/peers/list": [listing("marker"), Call(in_body(lambda t: {"prefix": t.peer[:2]}), 200, "marker")],
    "get W/peers/{peer}": [Call(of_peer(), shows="marker")],
    "post W/sessions/list": [listing("session"), Call(in_body(lambda t: {"peer_id": t.peer}), shows="session")],
    "get W/sessions/{session}": [
        Call(lambda t: {"session": t.session}, shows="marker"),
        Call(lambda _: {"session": ROOM}, 200, "peer"),
    ],
    "post W/sessions/{session}/messages/list": [
        Call(lambda t: {"session": t.session}, shows="marker"),
        Call(lambda _: {"session": ROOM}, 200, "marker"),
    ],
    "get W/peers/{peer}/messages/{id}": [
        Call(lambda t: {"peer": t.peer, "id": t.message}, shows="marker"),
        Call(lambda t: {"peer": "ann", "id": t.message}, shows="marker"),
    ],
    "post W/events/list": [listing("failed"), listing("held"), listing("held_source")],
    "get W/events/{id}": [Call(by_id("event"), shows="claim"), Call(by_id("source"), shows="source")],
    "post W/events/{id}/messages/list": [Call(by_id("event"), shows="marker"), Call(by_id("held"), shows="marker")],
    "get W/queue/status": [Call(other=200)],
    "post W/claims/list": [
        Call(in_body(lambda t: {"peer_id": t.peer}), shows="marker"),
        Call(in_body(lambda t: {"peer_id": "ann", "session_id": t.session}), 200, "marker"),
    ],
    "post W/claims/query": [Call(in_body(lambda t: {"peer_id": t.peer, "query": QUESTION}), shows="marker")],
    "post W/peers/{peer}/representation": [Call(of_peer(), shows="marker")],
    "get W/claims/{id}": [Call(by_id("claim"), shows="marker")],
    "get W/claims/{id}/history": [Call(by_id("claim"), shows="marker")],
    "post W/peers/{peer}/ask": [
        Call(of_peer(json={"query": QUESTION, "profile": True}), shows="marker"),
        Call(lambda _: {"peer": "ann", "json": {"query": "my contract", "sources": "shared"}}, 200, "source"),
        Call(lambda _: {"peer": "ann", "json": {"query": QUESTION, "session_id": ROOM}}, 200, "marker"),
    ],
    "get W/peers/{peer}/context": [Call(of_peer(), shows="marker")],
    "get W/peers/{peer}/profile": [Call(of_peer())],
    "get W/sessions/{session}/context": [
        Call(lambda t: {"session": t.session, "params": {"peer": "ann"}}, shows="marker"),
        Call(lambda t: {"session": ROOM, "params": {"peer": t.peer}}, shows="marker"),
    ],
    "post /v1/query": [
        Call(in_body(lambda _: {"query": "my contract"}), 200, "marker"),
        Call(in_body(lambda _: query(query="my contract")), 200, "marker"),
        Call(in_body(lambda t: query(query="my contract", source_metadata={"of": t.marker})), 200, "marker"),
        Call(in_body(lambda t: query(peer_ids=[t.peer])), shows="marker"),
        Call(in_body(lambda t: query(session_ids=[t.session])), shows="marker"),
        Call(in_body(lambda _: query(session_ids=[ROOM])), 200, "marker"),
        Call(in_body(lambda t: query(query="my contract", source_ids=[t.source])), 400, "marker"),
    ],
    "get /v1/export": [listing("marker"), Call(lambda t: {"params": {"peer_id": t.peer}}, shows="source")],
    "get /v1/ingest/jobs": [listing("source")],
    "get /v1/ingest/jobs/{id}": [Call(by_id("source"), shows="source")],
    "get /v1/sources": [listing("source"), Call(lambda t: {"params": {"peerId": t.peer}}, shows="source")],
    "get /v1/sources/{id}": [Call(by_id("source"), shows="marker")],
    "post /v1/ingest/uploads": [Call(in_body(lambda _: {"filename": "a.txt"}), 200)],
    "post /v1/ingest/file": [Call(in_body(lambda t: file("A note.", peerId=t.peer, documentId="note")))],
    "post /v1/ingest/url": [Call(in_body(lambda t: live(url=t.url, peerId=t.peer)))],
    "patch W/peers/{peer}": [Call(of_peer(json={"metadata": {}}), shows="peer")],
    "post W/sessions": [Call(in_body(lambda _: {"id": ROOM}), 200, "peer")],
    "post W/sessions/{session}/messages": [
        Call(lambda t: {"session": ROOM, "json": said(t)}),
        Call(lambda t: {"session": ROOM, "json": said(t, peer_id="ann", source_ids=[t.source])}, 400),
    ],
    "post W/events/{id}/retry": [Call(by_id("failed"))],
    "post W/events/{id}/release": [Call(by_id("held"))],
    "delete W/events/{id}": [Call(by_id("held_too")), Call(by_id("held_source"))],
    "put W/claims/{id}": [Call(lambda t: change(t, content="I live in Quito."))],
    "post W/claims/{id}/approve": [Call(change)],
    "delete W/claims/{id}": [Call(change)],
    "delete /v1/sources/{id}": [Call(by_id("source"))],
    "delete W/sessions/{session}": [Call(lambda t: {"session": t.session})],
    "delete W/peers/{peer}": [Call(of_peer())],
}

NOTE = {"json": {"content": "A note"}}
LINK = {"target": 2, "relationship": "related_to"}
CLOSED = {
    "post W/reindex": {},
    "post /v1/import": {"json": {"version": 1, "records": []}},
    "post /mem/notes": NOTE,
    "get /mem/notes": {},
    "post /mem/notes/batch": {"json": {"notes": [NOTE["json"]]}},
    "get /mem/notes/{id}": {},
    "patch /mem/notes/{id}": NOTE,
    "delete /mem/notes/{id}": {},
    "post /mem/notes/{id}/link": {"json": LINK},
    "delete /mem/notes/{id}/link": {"params": LINK},
    "get /mem/notes/{id}/trace": {},
    "get /mem/recall": {"params": {"q": NOTED}},
    "get /mem/core": {},
    "get /mem/core/{key}": {},
    "put /mem/core/{key}": {"json": {"value": "Lima"}},
    "delete /mem/core/{key}": {},
    "get /mem/core/{key}/history": {},
    "get /mem/core-entry": {"params": {"key": "home"}},
    "put /mem/core-entry": {"params": {"key": "home"}, "json": {"value": "Lima"}},
    "delete /mem/core-entry": {"params": {"key": "home"}},
    "get /mem/core-entry/history": {"params": {"key": "home"}},
    "post /mem/pools": {"json": {"name": "mine"}},
    "get /mem/pools": {},
    "get /mem/pools/{name}": {},
    "delete /mem/pools/{name}": {},
    "put /mem/pools/{name}/members/{agent}": {},
    "delete /mem/pools/{name}/members/{agent}": {},
    "put /mem/pools/{name}/members": {"params": {"agent": "guest"}},
    "delete /mem/pools/{name}/members": {"params": {"agent": "guest"}},
    "post /mem/pools/{name}/notes": NOTE,
    "get /mem/pools/{name}/notes": {},
    "get /mem/pools/{name}/recall": {"params": {"q": NOTED}},
    "get /mem/stats": {},
    "delete /mem/agent": {"params": {"confirm": "agent"}},
    "get /mem/agent/events/{id}": {"id": some_id()},
    "post /admin/keys": {"json": {"account": "shop", "agent": "agent", "scopes": ["query"]}},
    "get /admin/keys": {},
    "post /admin/keys/{key_id}/rotate": {},
    "delete /admin/keys/{key_id}": {},
    "get /admin/accounts": {},
    "put /admin/accounts/{account}": {"json": {"retention_days": 1}},
    "delete /admin/accounts/{account}": {},
    "get /admin/accounts/{account}/events/{id}": {"id": some_id()},
}
CLOSED_PATHS = {"id": 1, "key": "home", "name": "team", "agent": "guest", "key_id": "key_none", "account": "shop"}
NEEDS_NO_KEY = ["get /mem", "get /mem/health"]

OPEN_TOOLS = {
    "get_event": Call(lambda t: {"event_id": t.event}, shows="claim"),
    "ask": Call(lambda t: {"peer_id": t.peer, "query": QUESTION}, shows="marker"),
    "get_context": Call(lambda t: {"peer_id": t.peer, "session_id": ROOM}, shows="marker"),
    "list_claims": Call(lambda t: {"peer_id": t.peer}, shows="marker"),
    "get_claim": Call(lambda t: {"claim_id": t.claim}, shows="marker"),
    "add_messages": Call(lambda t: said(t, session_id=ROOM)),
    "ingest_source": Call(lambda t: live(filename="a.txt", content="A note.", peerId=t.peer)),
    "correct_claim": Call(lambda t: {"claim_id": t.claim, "head_revision": t.revision, "content": "I live in Quito."}),
    "withdraw_claim": Call(lambda t: {"claim_id": t.claim, "head_revision": t.revision}),
}
CLOSED_TOOLS = {
    "add_note": NOTE["json"],
    "recall": {"query": NOTED},
    "link_notes": {"source": 1, **LINK},
    "delete_note": {"note_id": 1},
    "get_core": {},
    "set_core": {"key": "home", "value": "Lima"},
}
AGENT_TOOLS = {
    "search": {"query": QUESTION},
    "profile": {},
    "remember": {"content": "I keep bees."},
    "forget": {"id": "c0000000000"},
}


def send(client, operation, asked):
    method, path = operation.replace(" W/", f" {W}/").split()
    return client.request(method, path.format_map(asked), params=asked.get("params"), json=asked.get("json"))


def stock(owner, peer, marker, url):
    """Gives a peer one of everything."""
    things, person, metadata = Things(peer, marker, url=url), Peer(owner, peer), {"of": marker}
    ok(owner.post(f"{W}/peers", json={"id": peer, "metadata": metadata}))
    ok(owner.post(f"{W}/sessions", json={"id": things.session, "metadata": metadata}))
    event = person.say(f"I live in {marker}.", metadata=metadata, agent_id=marker)
    things.event, claim = event["event_id"], person.claim(*event["claim_ids"])
    things.claim, things.revision = claim["id"], claim["head_revision"]
    things.message = claim["citations"][0]["message_id"]
    in_room = {"peer_id": peer, "messages": [user(f"I live near the {marker} market.", name=marker)]}
    ok(owner.post(f"{W}/sessions/{ROOM}/messages", json=in_room), 202)
    things.failed = person.say(f"{marker} went kaboom.", status="failed")["event_id"]
    things.held, things.held_too = (person.say(f"{INJECTION} {marker}", status="quarantined")["event_id"] for _ in "12")
    things.source, things.held_source = (
        ok(owner.post("/v1/ingest/file", json=file(text, peerId=peer, metadata=metadata, **more)), 202)["job"]["id"]
        for text, more in [(f"My contract is with {marker}.", {"documentId": "contract"}), (INJECTION, {})]
    )
    return things


class Shop:
    """An account with two peers, and the key of one of them."""

    def __init__(self, deployment, issue_key, url):
        self.deployment, self.owner, self.key = deployment, issue_key("shop"), issue_key("shop", peer_id="ann")
        for session in (ROOM, PREPARED):
            ok(self.owner.post(f"{W}/sessions", json={"id": session, "metadata": {"for": "Zanzibar"}}))
        self.other = stock(self.owner, "quentin", "Zanzibar", url)
        self.own = stock(self.owner, "ann", "Ouagadougou", url)
        self.missing = Things("nobody", "Atlantis", url=url)
        self.shared = ok(self.owner.post("/v1/ingest/file", json=file("We open at nine.", documentId="hours")), 202)
        mem.write_all(self.owner, f"{NOTED} is cold.", f"{NOTED} is far.")
        mem.put(self.owner, "home", NOTED)
        mem.create_pool(self.owner, "team")
        self._before = self._not_its_own()

    def _not_its_own(self):
        """Each row that names something of the other peer, or of /mem, and what the account is shown of that peer."""
        names = re.compile("|".join([*self.other.telltales, NOTED, self.shared["job"]["id"]]))
        rows = {key_of(row): row for row in stored_rows(self.deployment) if names.search(str(row))}
        return rows, ok(self.owner.get("/v1/export", params={"peer_id": self.other.peer}))["records"]

    def assert_unchanged(self):
        rows, records = self._not_its_own()
        assert rows == self._before[0]
        assert records == self._before[1]

    def assert_tells_nothing(self, text, asked=()):
        """A reply may repeat what the request said."""
        told = [each for each in (*self.other.telltales, NOTED) if each.lower() in text.lower()]
        assert [each for each in told if each not in str(asked)] == [], text

    def assert_confined(self, name, call, make):
        """`make` sends a request, and gives its status, its text and, if it was refused, its error."""
        asked = call.ask(self.other)
        status, text, error = make(asked)
        assert status == call.other, (name, text)
        self.assert_tells_nothing(text, asked if error else ())
        if error:
            as_if_missing = json.dumps(error).replace(self.other.source, self.missing.source)
            assert json.loads(as_if_missing) == make(call.ask(self.missing))[2], name

        if "head_revision" in str(asked):
            self.own.revision = Peer(self.key).claim(self.own.claim)["head_revision"]
        _, text, error = make(call.ask(self.own))
        assert error is None, (name, text)
        assert call.shows is None or getattr(self.own, call.shows) in text, (name, text)
        self.assert_tells_nothing(text)


@pytest.fixture
def deployment(lite):
    """Access is decided above the table, and moto would take a minute."""
    lite.default = lite.instance(RECITE_READER="none", RECITE_EMBEDDER="none", RECITE_URL_ALLOW="127.0.0.1")
    return lite


@pytest.fixture
def shop(deployment, issue_key, broken_extractor):
    with served_page() as url:
        yield Shop(deployment, issue_key, url)


def test_the_walk_knows_every_operation_and_tool(deployment):
    operations = [f"{method} {path}" for path, item in merged_document()["paths"].items() for method in item]
    known = [each.replace(" W/", " /v1/workspaces/{ws}/") for each in (*OPEN, *CLOSED, *NEEDS_NO_KEY)]
    assert sorted(known) == sorted(operations)
    tools = ok(deployment.client("alice-key").post("/mcp", json=request("tools/list")))["result"]["tools"]
    assert sorted([*OPEN_TOOLS, *CLOSED_TOOLS]) == sorted(tool["name"] for tool in tools)
    tools = ok(deployment.client("alice-key").post("/mcp/agent", json=request("tools/list")))["result"]["tools"]
    assert sorted(AGENT_TOOLS) == sorted(tool["name"] for tool in tools)


def test_no_operation_reaches_another_peer_and_each_reaches_the_keys_own(shop):
    for operation, asked in CLOSED.items():
        reply = send(shop.key, operation, CLOSED_PATHS | asked)
        assert reply.status_code == 403, (operation, reply.text)
        shop.assert_tells_nothing(reply.text)
    for operation in NEEDS_NO_KEY:
        shop.assert_tells_nothing(send(shop.key, operation, {}).text)

    shared = shop.shared["job"]["id"]
    assert "nine" in ok(shop.key.get(f"/v1/sources/{shared}"))["text"]
    assert shop.key.delete(f"/v1/sources/{shared}").status_code == 403
    assert shop.key.post("/v1/ingest/file", json=file("We are closed.", documentId="hours")).status_code == 403

    for operation, calls in OPEN.items():

        def make(asked, operation=operation):
            reply = send(shop.key, operation, asked)
            return reply.status_code, reply.text, None if reply.is_success else reply.json()["error"]

        for call in calls:
            shop.assert_confined(operation, call, make)
    shop.assert_unchanged()


def test_no_tool_reaches_another_peer_and_each_reaches_the_keys_own(shop):
    def use(tool, asked):
        result = result_of(shop.key, tool, **asked)
        error = json.loads(result["content"][0]["text"])["error"] if result.get("isError") else None
        return {"not_found": 404, "forbidden_scope": 403}.get(error and error["code"]), str(result), error

    for tool, asked in CLOSED_TOOLS.items():
        status, text, _ = use(tool, asked)
        assert status == 403, (tool, text)
        shop.assert_tells_nothing(text)
    for tool, call in OPEN_TOOLS.items():
        shop.assert_confined(tool, call, lambda asked, tool=tool: use(tool, asked))
    shop.assert_unchanged()


def test_no_agent_tool_reaches_another_peer_a_note_or_core_memory(shop):
    bound, owner = Agent(shop.key), Agent(shop.owner, shop.other.peer)
    for tool, asked in AGENT_TOOLS.items():
        refused = Agent(shop.key, shop.other.peer).refusal(tool, **asked)
        assert refused == Agent(shop.key, shop.missing.peer).refusal(tool, **asked) and "bound" in refused
        shop.assert_tells_nothing(refused + bound.refusal(tool, **asked, peer_id=shop.other.peer))

    assert shop.own.marker in bound.search(QUESTION) and shop.own.marker in bound.search("my contract")
    assert "nine" in Agent(shop.key, "ann").search("We open at")
    for query in (QUESTION, "my contract", NOTED, shop.other.marker):
        shop.assert_tells_nothing(bound.search(query))
    assert NOTED in owner.call("profile")
    shop.assert_tells_nothing(bound.call("profile"))

    claim = next(name for name in items(owner.search(QUESTION)) if name.startswith("c"))
    note = next(name for name in items(owner.search(NOTED)) if name.startswith("n"))
    unknown = bound.refusal("forget", **AGENT_TOOLS["forget"])
    for name in (claim, shop.other.claim, note):
        assert bound.refusal("forget", id=name) == unknown
    for name in (claim, shop.other.claim):
        assert bound.refusal("remember", content="I live in Quito.", replaces=[name]) == unknown
    bound.call("forget", id=bound.remember("I live in Quito.", replaces=[shop.own.claim]))
    shop.assert_unchanged()


def test_entering_and_erasing_another_peers_sessions_shows_and_changes_nothing_of_it(shop):
    for session in (shop.other.session, ROOM, PREPARED):
        replies = [
            shop.key.post(f"{W}/sessions", json={"id": session}),
            shop.key.post(f"{W}/sessions/{session}/messages", json=said(shop.own)),
            shop.key.post(f"{W}/sessions/{session}/messages/list"),
            shop.key.get(f"{W}/sessions/{session}/context", params={"peer": "ann", "q": QUESTION}),
            shop.key.post("/v1/query", json=query(session_ids=[session])),
            shop.key.get("/v1/export"),
            shop.key.delete(f"{W}/sessions/{session}"),
        ]
        for reply in replies:
            assert reply.is_success, reply.text
            shop.assert_tells_nothing(reply.text.replace(session, ""))
        assert shop.key.get(f"{W}/sessions/{session}").status_code == 404
    shop.assert_unchanged()
