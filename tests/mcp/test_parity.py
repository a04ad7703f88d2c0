"""Each tool gives what its REST twin gives, and refuses what it refuses."""

import base64
import uuid

import pytest

from recite.domain.access import ALL_SCOPES
from recite.web.errors import KINDS
from tests.mcp.calls import NAMES, READS, call, refusal
from tests.pages import served_page
from tests.services.calls import JAN, Peer, W, accepted, user
from tests.services.notes.calls import ok

FILE = {"filename": "a.md", "contentBase64": base64.b64encode(b"Kilns are hot.").decode(), "idempotencyKey": "file-one"}


def twin(client, tool, **arguments):
    """The REST request that a call stands for."""
    take = arguments.pop
    match tool:
        case "add_messages":
            return client.post(f"{W}/sessions/{take('session_id')}/messages", json=arguments)
        case "get_event":
            return client.get(f"{W}/events/{take('event_id')}", params=arguments)
        case "ask":
            return client.post(f"{W}/peers/{take('peer_id')}/ask", json=arguments)
        case "get_context":
            path, names = f"{W}/peers/{take('peer_id')}/context", {"query": "q", "session_id": "session"}
            return client.get(path, params={names.get(name, name): value for name, value in arguments.items()})
        case "list_claims":
            return client.post(f"{W}/claims/list", json=arguments)
        case "get_claim":
            return client.get(f"{W}/claims/{take('claim_id')}", params=arguments)
        case "correct_claim":
            return client.put(f"{W}/claims/{take('claim_id')}", json=arguments)
        case "withdraw_claim":
            return client.request("DELETE", f"{W}/claims/{take('claim_id')}", json=arguments)
        case "ingest_source":
            return client.post(
                f"/v1/ingest/{'url' if 'url' in arguments else 'file'}", json=arguments | {"dryRun": False}
            )
        case "add_note":
            return client.post("/mem/notes", json=arguments)
        case "recall":
            path = f"/mem/pools/{take('pool')}/recall" if "pool" in arguments else "/mem/recall"
            meta = {f"meta.{name}": value for name, value in take("meta", {}).items()}
            given = {"q": take("query"), "pools": ",".join(take("pools", []))}
            return client.get(path, params=given | meta | arguments)
        case "link_notes":
            return client.post(f"/mem/notes/{take('source')}/link", json=arguments)
        case "delete_note":
            return client.delete(f"/mem/notes/{take('note_id')}")
        case "get_core":
            return client.get(f"/mem/core/{take('key', '')}", params=arguments)
        case "set_core":
            headers = {"If-Match": str(take("if_match"))} if "if_match" in arguments else {}
            return client.put(f"/mem/core/{take('key')}", json=arguments, headers=headers)


def same(client, tool, **arguments):
    """For a write, the twin's request is a retry, which must be known as one."""
    reply = call(client, tool, **arguments)
    assert reply == accepted(twin(client, tool, **arguments)), tool
    return reply


def both_refuse(client, tool, code, **arguments):
    error, response = refusal(client, tool, **arguments), twin(client, tool, **arguments)
    assert (response.status_code, error["code"]) in KINDS.values(), (tool, response.text, error)
    assert error["code"] == code, (tool, error)
    theirs = response.json()["error"]
    if isinstance(theirs, dict):
        assert theirs["code"] == code
    if code != "validation_error":
        assert error["message"] == (theirs["message"] if isinstance(theirs, dict) else theirs)
    return error


@pytest.fixture
def deployment(deployment):
    """Scores decay by the millisecond."""
    now = deployment.clock()
    deployment.clock = lambda: now
    return deployment


@pytest.fixture
def valid(alice):
    """Arguments that each tool accepts from alice."""
    receipt = call(alice, "add_messages", peer_id="ada", session_id="s", messages=[user("I live in Oslo.")])
    (claim,) = call(alice, "list_claims", peer_id="ada")["items"]
    one, other = (call(alice, "add_note", content=content)["id"] for content in ("One", "Other"))
    call(alice, "set_core", key="goal", value="Ship")
    change = {"claim_id": claim["id"], "head_revision": claim["head_revision"]}
    return {
        "add_messages": {"peer_id": "ada", "session_id": "s", "messages": [user("Hi")]},
        "get_event": {"event_id": receipt["event_id"]},
        "ask": {"peer_id": "ada", "query": "Where do I live?"},
        "get_context": {"peer_id": "ada"},
        "list_claims": {"peer_id": "ada"},
        "get_claim": {"claim_id": claim["id"]},
        "correct_claim": change | {"content": "Lives in Bergen."},
        "withdraw_claim": change,
        "ingest_source": FILE,
        "add_note": {"content": "Third"},
        "recall": {"query": "One", "touch": False},
        "link_notes": {"source": one, "target": other, "relationship": "supports"},
        "delete_note": {"note_id": one},
        "get_core": {"key": "goal"},
        "set_core": {"key": "goal", "value": "Rest"},
    }


def test_conversation_tools_give_what_their_twins_give(alice):
    write = {"peer_id": "ada", "session_id": "s", "created_at": JAN, "metadata": {"a": None}}
    receipt = same(alice, "add_messages", messages=[user("I live in Oslo.")], idempotency_key="first", **write)
    (claim_id,) = same(alice, "get_event", event_id=receipt["event_id"])["claim_ids"]
    question = {"peer_id": "ada", "query": "Where do I live?"}
    assert same(alice, "ask", **question, top_k=3, session_id=None)["citations"]
    assert same(alice, "ask", **question, as_of="2020-01-01")["status"] == "insufficient_evidence"
    assert same(alice, "get_context", peer_id="ada")["status"] == "ready"
    assert same(alice, "get_context", **question, session_id="other")["status"] == "insufficient_evidence"

    call(alice, "add_messages", messages=[user("I live in Bergen.")], **write)
    disputed = same(alice, "ask", **question)
    assert disputed["status"] == "conflicted" and disputed["conflicts"]
    assert same(alice, "list_claims", peer_id="ada", state="disputed", page_size=1)["total"] == 2

    revision = Peer(alice).claim(claim_id)["head_revision"]
    fixed = same(alice, "correct_claim", claim_id=claim_id, head_revision=revision, content="Lives in Bodø.")
    assert same(alice, "get_context", peer_id="ada")["warnings"]
    same(alice, "withdraw_claim", claim_id=claim_id, head_revision=fixed["head_revision"], reason="Wrong")
    history = ok(alice.get(f"{W}/claims/{claim_id}/history"))
    assert call(alice, "get_claim", id=claim_id) == Peer(alice).claim(claim_id) | {"history": history}
    assert history[-1]["reason"] == "Wrong"


def test_ingest_gives_what_its_twins_give(deployment):
    alice = deployment.instance(RECITE_URL_ALLOW="127.0.0.1").client("alice-key")
    with served_page() as url:
        for arguments in (FILE | {"datedAt": JAN}, {"url": url, "idempotencyKey": "page-one"}):
            started = call(alice, "ingest_source", **arguments)
            done = same(alice, "ingest_source", **arguments)["job"]
            assert (started["created"], started["job"]["id"], done["status"]) == (True, done["id"], "succeeded")
    page = '<meta charset="windows-1252"><p>Blåbær</p>'
    for name, text in [("berries.html", "Blåbær"), ("A plain title", page)]:
        job = call(alice, "ingest_source", filename=name, content=page, idempotencyKey=name)["job"]
        assert ok(alice.get(f"/v1/sources/{job['id']}"))["text"].strip() == text
    assert "dry run" in refusal(alice, "ingest_source", **FILE, dryRun=True)["message"]
    assert "exactly one" in refusal(alice, "ingest_source", **FILE, content="Both")["message"]


def test_note_tools_give_what_their_twins_give(alice, bob):
    fields = {"content": "We deploy on Fridays", "importance": 7, "type": "fact", "metadata": {"n": 1}, "colour": "red"}
    added = call(alice, "add_note", **fields)
    assert same(alice, "add_note", **fields) == added | {"duplicate": True}
    other = call(alice, "add_note", content="We deploy with care")["id"]
    accepted(bob.post("/mem/pools", json={"name": "team"}))
    accepted(bob.post("/mem/pools/team/notes", json={"content": "Deploy from main"}))

    def found(**options):
        return same(alice, "recall", query="deploy", touch=False, **options)["count"]

    assert [found(), found(pools=["team"]), found(pool="team"), found(limit=1), found(limit=0)] == [2, 3, 1, 1, 2]
    assert [found(type="fact"), found(meta={"n": 1}), found(author="bob"), found(until=1)] == [1, 1, 0, 0]
    assert found(wi=0, wr=0.2, wrel=1, explain=True, since=1) == 2
    call(alice, "recall", q="deploy")
    assert ok(alice.get(f"/mem/notes/{other}"))["note"]["recall_count"] == 1

    same(alice, "link_notes", source=other, target=added["id"], relationship="supports")
    assert call(alice, "delete_note", note_id=other) == {"ok": True, "id": other}
    assert alice.get(f"/mem/notes/{other}").status_code == 404
    written = call(alice, "set_core", key="a/b", value="1")
    assert same(alice, "get_core", key="a/b") == written
    call(alice, "set_core", key="c", value="2", if_match=0)
    assert same(alice, "get_core", cursor=same(alice, "get_core", limit=1)["next_cursor"])["count"] == 1


def test_each_tool_needs_its_twins_scope(valid, issue_key):
    assert set(valid) == NAMES
    lacking = {scope: issue_key("default", "alice", ALL_SCOPES - {scope}) for scope in ALL_SCOPES}
    for tool, arguments in valid.items():
        scope = "ingest" if tool == "ingest_source" else "memory.read" if tool in READS else "memory.write"
        assert scope in both_refuse(lacking[scope], tool, "forbidden_scope", **arguments)["message"]
    reader = issue_key("default", "alice", ["memory.read"])
    assert all(call(reader, tool, **valid[tool]) for tool in READS)


def test_another_account_finds_nothing(valid, issue_key):
    stranger = issue_key("elsewhere", "alice")
    for tool in ("get_event", "get_claim", "correct_claim", "withdraw_claim", "link_notes", "delete_note", "get_core"):
        both_refuse(stranger, tool, "not_found", **valid[tool])
    for tool in ("ask", "get_context", "list_claims", "recall"):
        reply = same(stranger, tool, **valid[tool])
        assert not (reply.get("citations") or reply.get("items") or reply.get("results"))


def test_bad_missing_and_stale_input_is_refused_alike(alice, valid):
    invalid = {
        "add_messages": {"messages": [{"role": "king", "content": "Hi"}]},
        "get_event": {"event_id": "seven"},
        "ask": {"query": " "},
        "get_context": {"max_tokens": 0},
        "list_claims": {"page_size": 201},
        "get_claim": {"claim_id": "x" * 300},
        "correct_claim": {"content": ""},
        "withdraw_claim": {"head_revision": None},
        "ingest_source": {"contentBase64": "*"},
        "add_note": {"importance": True},
        "recall": {"wi": 2},
        "link_notes": {"relationship": "likes"},
        "get_core": {"key": "x" * 300},
        "set_core": {"value": 7},
    }
    for tool, change in invalid.items():
        error = both_refuse(alice, tool, "validation_error", **valid[tool] | change)
        assert next(iter(change)) in error["message"]
    for tool in ("add_messages", "ask", "list_claims", "correct_claim", "withdraw_claim", "ingest_source"):
        assert "colour" in both_refuse(alice, tool, "validation_error", **valid[tool], colour="red")["message"]
    for tool in ("get_event", "get_context", "recall", "get_core"):
        same(alice, tool, **valid[tool], colour="red")

    call(alice, "ingest_source", **FILE)
    for tool, code, change in [
        ("get_event", "not_found", {"event_id": str(uuid.uuid4())}),
        ("get_claim", "not_found", {"claim_id": "none"}),
        ("delete_note", "not_found", {"note_id": "seven"}),
        ("link_notes", "not_found", {"target": 999}),
        ("recall", "not_found", {"pools": ["none"]}),
        ("get_core", "not_found", {"key": "none"}),
        ("add_messages", "invalid_source", {"source_ids": [str(uuid.uuid4())]}),
        ("ingest_source", "idempotency_conflict", {"filename": "b.md"}),
        ("correct_claim", "revision_conflict", {"head_revision": "old"}),
        ("withdraw_claim", "revision_conflict", {"head_revision": "old"}),
        ("set_core", "precondition_failed", {"if_match": 5}),
    ]:
        both_refuse(alice, tool, code, **valid[tool] | change)
    assert call(alice, "get_core", key="goal")["value"] == "Ship"
