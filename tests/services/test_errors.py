import uuid

from tests.services.calls import Peer, W, invalid, ok, queue, refused, user

GOOD = {"peer_id": "sam", "messages": [user("I am vegetarian.")]}
MESSAGES = f"{W}/sessions/chat/messages"


def assert_untouched(client):
    assert queue(client) == {}
    for kind in ["peers", "sessions"]:
        assert ok(client.post(f"{W}/{kind}/list", json={}))["total"] == 0
    assert Peer(client, "sam").claims() == []


def test_a_bad_write_names_its_fault_and_leaves_no_label_event_or_claim(issue_key):
    client = issue_key("careless")
    for field, values in {
        "surprise": [1],
        "peer_id": [None, "", "a/b", "x" * 257, 7],
        "messages": [None, [], "hello", [user("Hi")] * 101],
        "created_at": ["last week", "2024-02-30", "", True, "0001-01-01T00:00:00+05:00"],
        "source_ids": [["not-a-uuid"], [str(uuid.uuid4()) for _ in range(101)]],
        "infer": ["perhaps"],
        "metadata": [[1], "text"],
        "idempotency_key": ["", 7],
    }.items():
        for value in values:
            (issue, *_) = invalid(client.post(MESSAGES, json=GOOD | {field: value}), field)["issues"]
            assert set(issue) == {"path", "message"}
    for naming, message in [
        ("role", {"role": "narrator", "content": "Hi"}),
        ("content", {"role": "user"}),
        ("content", user(7)),
        ("mood", user("Hi", mood="glad")),
    ]:
        invalid(client.post(MESSAGES, json=GOOD | {"messages": [*GOOD["messages"], message]}), naming)
    invalid(client.post(MESSAGES, json={"messages": GOOD["messages"]}), "peer_id")
    invalid(client.post(f"{W}/sessions/{'x' * 257}/messages", json=GOOD))
    for body in [b"", b"{", b"[]", b"null", b"\xff\xfe", b"[" * 5000]:
        invalid(client.post(MESSAGES, content=body))
    refused(client.post(MESSAGES, json=GOOD | {"source_ids": [str(uuid.uuid4())]}), 400, "invalid_source")
    assert_untouched(client)


def test_an_oversized_write_is_refused_whole(issue_key):
    client = issue_key("wordy")
    refused(client.post(MESSAGES, json=GOOD | {"messages": [user("x" * 100_000)] * 43}), 413, "too_large")
    invalid(client.post(MESSAGES, json=GOOD | {"messages": [user("Hi"), user("é" * 52_000)]}), "messages[1].content")
    invalid(client.post(MESSAGES, json=GOOD | {"metadata": {"blob": "x" * 500_000}}), "metadata")
    assert_untouched(client)


def test_bad_reads_name_their_fault(alice):
    ask = f"{W}/peers/sam/ask"
    for path, body, naming in [
        (ask, {}, "query"),
        (ask, {"query": ""}, "query"),
        (ask, {"query": "dog", "top_k": 0}, "top_k"),
        (ask, {"query": "dog", "top_k": 51}, "top_k"),
        (ask, {"query": "dog", "max_tokens": 0}, "max_tokens"),
        (ask, {"query": "dog", "as_of": "soon"}, "as_of"),
        (ask, {"query": "dog", "preset": "best"}, "preset"),
        (ask, {"query": "dog", "session": "chat"}, "session"),
        (f"{W}/claims/list", {}, "peer_id"),
        (f"{W}/claims/list", {"peer_id": "sam", "state": "lost"}, "state"),
        (f"{W}/claims/query", {"query": "dog"}, "peer_id"),
        (f"{W}/peers/list", {"page": 0}, "page"),
        (f"{W}/sessions/list", {"page_size": 201}, "page_size"),
    ]:
        invalid(alice.post(path, json=body), naming)
    invalid(alice.get(f"{W}/sessions/chat/context"), "peer")
    invalid(alice.get(f"{W}/peers/sam/context", params={"as_of": "soon"}), "as_of")
    assert ok(alice.post(f"{W}/peers/list", json={"page": 10**6}))["items"] == []


def test_a_bad_change_leaves_the_claim_alone(sam):
    claim = sam.learn("My dog is called Pip.")
    path = f"{W}/claims/{claim['id']}"
    invalid(sam.client.put(path, json={"content": "My dog is called Rex."}), "head_revision")
    invalid(sam.client.delete(path), "head_revision")
    invalid(sam.client.post(f"{path}/approve", json={}), "head_revision")
    for content in ["", " \n", None]:
        invalid(sam.correct(claim, content), "content")
    invalid(sam.withdraw(claim, force=True), "force")
    refused(sam.correct(claim | {"id": "mem_" + "0" * 24}, "Anything"), 404, "not_found")
    assert (sam.claim(claim["id"]), sam.changes(claim)) == (claim, ["ADD"])


def test_only_an_api_key_opens_memory(anonymous, admin):
    path = f"{W}/queue/status"
    refused(anonymous.get(path), 401, "unauthorized")
    refused(anonymous.get(path, headers={"Authorization": "Bearer unknown"}), 401, "unauthorized")
    token = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJzYW0ifQ.c2lnbmF0dXJl"
    for headers in [{"Cookie": "session=abc"}, {"Authorization": f"Bearer {token}"}]:
        refused(anonymous.get(path, headers=headers), 403, "wrong_credential_class")
    refused(admin.get(path), 403, "wrong_credential_class")
    refused(anonymous.post(MESSAGES, content=b"{"), 401, "unauthorized")
