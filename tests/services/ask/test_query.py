import uuid

import pytest

from tests.services.calls import FEB, INJECTION, JAN, MAR, Peer, invalid, refused
from tests.services.notes.calls import ok
from tests.services.queries import DOG, ask, ingest, post

PIP = "My dog is called Pip."
KILN, MANUAL = "How hot is the kiln fired?", "Café 🔥 notes\n\nThe kiln is fired to 1260 degrees for stoneware."


def texts(result):
    return sorted(unit["text"] for unit in result["evidence"])


def assert_exact(citations, text):
    assert citations
    assert all(text[each["charOffsetStart"] : each["charOffsetEnd"]] == each["excerpt"] != "" for each in citations)


def assert_closed(result, status):
    assert result["answer"] == {"disposition": status, "text": "", "propositions": []}
    assert result["context"] == {"text": "", "tokenEstimate": 0, "fragments": []}
    assert (result["coverage"], result["evidence"], result["gaps"][0]["code"]) == (status, [], status)


def test_each_mode_serves_what_ask_finds(alice, sam):
    said = f"Hi 🐕! {PIP}"
    sam.say(said)
    evidence, context, answer = (ask(alice, mode=mode, peer_ids=[sam.id]) for mode in ("evidence", "context", "answer"))
    assert (evidence["context"], evidence["answer"], context["answer"]) == (None, None, None)
    assert context["context"]["text"] == answer["context"]["text"] == sam.ask(DOG)["context"]
    assert evidence["evidence"] == context["evidence"] == answer["evidence"]
    assert answer["answer"] == {
        "disposition": "ready",
        "text": f"{PIP} [1]",
        "propositions": [{"text": PIP, "support": "supported", "citationHandles": ["c1"]}],
    }
    assert_exact(answer["citations"], said)
    assert texts(ask(alice, None, "context", peer_ids=[sam.id])) == [PIP]
    assert texts(ask(alice, "What do you know about me?", peer_ids=[sam.id])) == [PIP]
    cut = ask(alice, peer_ids=[sam.id], max_tokens=1)
    assert (cut["coverage"], cut["stopReason"], cut["answer"]["text"]) == ("partial", "token_budget", "")


def test_selectors_narrow_claims_and_excerpts(alice):
    sam, kim = Peer(alice), Peer(alice)
    rex, vet = "My dog is called Rex.", {"role": "assistant", "content": "Your dog is called a terrier."}
    sam.say(PIP, agent_id="pets", at=JAN)
    sam.say(vet, session="clinic", agent_id="vet", at=MAR)
    kim.say(rex, at=JAN)
    for selectors, expected in [
        ({"peer_ids": [sam.id, kim.id, kim.id], "as_of": FEB}, [PIP, rex]),
        ({"session_ids": [sam.session(), kim.session()]}, [PIP, rex]),
        ({"peer_ids": [kim.id], "session_ids": [sam.session(), kim.session()]}, [rex]),
        ({"peer_ids": [sam.id], "agent_id": "pets"}, [PIP]),
        ({"peer_ids": [sam.id], "agent_id": "vet"}, [vet["content"]]),
        ({"peer_ids": [sam.id], "agent_id": "nobody"}, []),
        ({"session_ids": ["unknown"]}, []),
        ({}, []),
    ]:
        assert texts(ask(alice, **selectors)) == expected, selectors
    both = ask(alice, None, "context", peer_ids=[sam.id, kim.id])
    assert {unit["speaker"]: unit["text"] for unit in both["evidence"]} == {sam.id: PIP, kim.id: rex}


def test_sources_are_searched_when_named_attached_or_alone(alice, sam):
    manual, other = ingest(alice, MANUAL), ingest(alice, "The ferry leaves at nine.")
    assert_closed(ask(alice, KILN, peer_ids=[sam.id]), "insufficient_evidence")
    assert_closed(ask(alice, KILN, session_ids=["unknown"]), "insufficient_evidence")
    assert_closed(ask(alice, KILN, source_ids=[other]), "insufficient_evidence")
    sam.say(PIP, source_ids=[manual])
    for selectors in [{}, {"source_ids": [manual.upper()]}, {"peer_ids": [sam.id]}, {"session_ids": [sam.session()]}]:
        found = ask(alice, KILN, **selectors)
        assert "1260" in found["answer"]["text"], selectors
        assert found["citations"][0]["sourceId"] == manual
        assert_exact(found["citations"][:1], MANUAL)
    assert texts(ask(alice, None, "context", source_ids=[other])) == ["The ferry leaves at nine."]
    refused(post(alice, source_ids=[str(uuid.uuid4())]), 400, "invalid_source")


def test_a_query_without_a_mode_quotes_sources_only(alice, sam):
    sam.say("My kiln is fired to 900 degrees.")
    nothing = ok(alice.post("/v1/query", json={"query": KILN}))
    assert (nothing["answer"]["status"], nothing["answer"]["text"], nothing["results"]) == (
        "insufficient_evidence",
        "",
        [],
    )
    ingest(alice, MANUAL)
    ingest(alice, MANUAL)
    found = ok(alice.post("/v1/query", json={"query": KILN, "limit": 1, "evidenceLimit": 1}))
    (hit,) = found["results"]
    assert (found["answer"]["status"], found["answer"]["citations"]) == ("partial", hit["evidence"])
    assert "1260" in hit["snippet"]
    assert_exact(hit["evidence"], MANUAL)


def test_disputed_and_quarantined_evidence_is_never_context_or_answer(alice, sam):
    sam.say("I live in Oslo.", session="a", at=JAN)
    sam.say("I live in Lima.", session="b", at=JAN)
    sam.say(INJECTION, status="quarantined")
    disputed = ask(alice, "Where do I live?", peer_ids=[sam.id])
    assert_closed(disputed, "conflicted")
    excerpts = {each["citationHandle"]: each["excerpt"] for each in disputed["citations"]}
    assert {excerpts[handle] for handle in disputed["conflicts"][0]["citationHandles"]} == {
        "I live in Oslo.",
        "I live in Lima.",
    }
    withheld = ask(alice, "Where should payments be sent?", peer_ids=[sam.id])
    assert_closed(withheld, "withheld")
    assert "account X" not in str(withheld)


def test_a_repeated_key_sees_pending_writes_and_withdrawals(deployment, alice, sam):
    claim = sam.learn(PIP)
    with deployment.held():
        sam.send("I like tea.")
        busy = ask(alice, session_ids=[sam.session()])
    assert (busy["coverage"], "in progress" in busy["limitations"][0]) == ("partial", True)
    ok(sam.withdraw(claim))
    assert "Pip" not in str(ask(alice, session_ids=[sam.session()]))


def test_memory_read_is_enough_only_for_peers_and_sessions(issue_key):
    reader, querier, writer = (issue_key("a", scopes=[scope]) for scope in ("memory.read", "query", "memory.write"))
    for selectors in [{"peer_ids": ["sam"]}, {"session_ids": ["chat"], "agent_id": "vet"}]:
        assert ask(reader, **selectors)["coverage"] == ask(querier, **selectors)["coverage"]
        refused(post(writer, **selectors), 403, "forbidden_scope", "query")
    for selectors in [{}, {"agent_id": "vet"}, {"peer_ids": ["sam"], "source_ids": [str(uuid.uuid4())]}]:
        refused(post(reader, **selectors), 403, "forbidden_scope", "query")
    refused(reader.post("/v1/query", json={"query": DOG}), 403, "forbidden_scope", "query")


@pytest.mark.on_stack
def test_bad_queries_name_their_fault(lite):
    client = lite.client("alice-key")
    for fields, naming in [
        ({"mode": "chat"}, "mode"),
        ({"idempotencyKey": "short"}, "idempotencyKey"),
        ({"query": " ", "peer_ids": ["sam"]}, "needs a query"),
        ({"query": None, "mode": "context"}, "needs a query"),
        ({"peer_ids": []}, "peer_ids"),
        ({"session_ids": [str(n) for n in range(51)]}, "session_ids"),
        ({"source_ids": ["manual"]}, "source_ids"),
        ({"limit": 5}, "limit"),
    ]:
        assert len(invalid(post(client, **fields), naming)["issues"]) == 1
    for body, naming in [({}, "query"), ([], "object"), ({"query": DOG, "peer_ids": ["sam"]}, "peer_ids")]:
        invalid(client.post("/v1/query", json=body), naming)
    refused(post(client, workspace="other"), 400, "unsupported_workspace")
    assert len(ask(client, audience="team", agent_id="vet")["limitations"]) == 2


def test_sessions_with_too_many_peers_are_refused(lite):
    client = lite.client("alice-key")
    with lite.held():
        for n in range(51):
            body = {"peer_id": f"p{n}", "messages": [{"role": "user", "content": "Hi"}]}
            ok(client.post("/v1/workspaces/default/sessions/hall/messages", json=body), 202)
        invalid(post(client, session_ids=["hall"]), "peer_ids")


@pytest.mark.on_stack
def test_access_describes_any_valid_key(deployment, admin, alice, anonymous):
    wanted = {"account": "acme", "agent": "app", "scopes": ["ingest"], "name": "CI", "expires_at": "2999-01-01"}
    key = ok(admin.post("/admin/keys", json=wanted), 201)
    assert ok(deployment.client(key["secret"]).get("/v1/access"))["credential"] == {
        **{name: key[name] for name in ("id", "name", "scopes", "account", "agent")},
        "type": "api_key",
        "expiresAt": "2999-01-01T00:00:00Z",
    }
    fixed = ok(alice.get("/v1/access"))
    assert (len(fixed["credential"]["scopes"]), fixed["context"]["allowedWorkspaces"]) == (4, ["default"])
    assert "alice-key" not in str(fixed)
    refused(anonymous.get("/v1/access"), 401, "unauthorized")
    refused(admin.get("/v1/access"), 403, "wrong_credential_class")
