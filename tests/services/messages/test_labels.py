from datetime import datetime
from urllib.parse import quote

from tests.services.calls import Peer, W, accepted, invalid, ok, refused


def test_default_is_the_only_workspace(alice):
    workspace = accepted(alice.post("/v1/workspaces", json={}))
    assert workspace["id"] == "default"
    assert datetime.fromisoformat(workspace["created_at"]).tzinfo
    assert accepted(alice.post("/v1/workspaces", json={"id": "default"})) == workspace
    assert ok(alice.post("/v1/workspaces/list", json={})) == {"items": [workspace], "total": 1, "page": 1, "size": 100}
    refused(alice.post("/v1/workspaces", json={"id": "other"}), 400, "unsupported_workspace")


def test_creating_a_label_again_gives_the_first_one(alice):
    for kind, extra in [("peers", {}), ("sessions", {"peer_ids": []})]:
        refused(alice.get(f"{W}/{kind}/first"), 404, "not_found")
        made = accepted(alice.post(f"{W}/{kind}", json={"id": "first", "metadata": {"plan": ["pro", 1]}}))
        assert made == {"id": "first", "metadata": {"plan": ["pro", 1]}, "created_at": made["created_at"], **extra}
        assert accepted(alice.post(f"{W}/{kind}", json={"id": "first"})) == made
        assert ok(alice.get(f"{W}/{kind}/first")) == made


def test_a_write_creates_its_labels_and_adds_its_peer_to_the_session(sam, alice):
    sam.say("Hello")
    sam.say("Hello", peer_id="guest")
    sam.say("Hello again")
    assert ok(alice.get(f"{W}/peers/{sam.id}"))["metadata"] == {}
    assert sorted(ok(alice.get(f"{W}/sessions/{sam.session()}"))["peer_ids"]) == ["guest", sam.id]


def test_labels_are_any_script_up_to_256_bytes(alice):
    for label in ["李 雷", "é" * 128, "a+b@example.com", "list", "Sam", "sam", "a|b:c\\d"]:
        assert accepted(alice.post(f"{W}/peers", json={"id": label}))["id"] == label
        assert ok(alice.get(f"{W}/peers/{quote(label, safe='')}"))["id"] == label
    for label in ["", "é" * 129, "a/b", "a?b", "a#b", "a%b", 7, None]:
        for kind in ["peers", "sessions"]:
            invalid(alice.post(f"{W}/{kind}", json={"id": label}), "id")


def test_the_longest_labels_work_from_write_to_answer(alice):
    peer = Peer(alice, "李" * 83)
    peer.say("My dog is called Pip.", agent_id="é" * 128, idempotency_key="k" * 160)
    assert "Pip" in peer.ask("What is my dog called?", session_id=peer.session())["context"]


def test_pages_cover_every_label_once(issue_key):
    client = issue_key("paged")
    for kind in ["peers", "sessions"]:
        for label in "abc":
            accepted(client.post(f"{W}/{kind}", json={"id": label}))
        pages = [ok(client.post(f"{W}/{kind}/list", json={"page": n, "page_size": 2})) for n in (1, 2, 3)]
        shapes = [(len(page["items"]), page["total"], page["page"], page["size"]) for page in pages]
        assert shapes == [(2, 3, 1, 2), (1, 3, 2, 2), (0, 3, 3, 2)]
        assert sorted(item["id"] for page in pages for item in page["items"]) == list("abc")
        assert ok(client.post(f"{W}/{kind}/list"))["total"] == 3


def test_every_page_of_peers_is_a_slice_of_those_with_the_prefix(issue_key):
    client, ids = issue_key("paged"), ["a", "a b", "ab", "abc", "b", "Ab", "é", "éa", "😀"]
    for label in ids:
        ok(client.post(f"{W}/peers", json={"id": label}))
    for prefix in ("", "a", "a ", "ab", "é", "😀", "z", "a/"):
        wanted = sorted(label for label in ids if label.startswith(prefix))
        for size, page in [(2, page) for page in range(1, 7)] + [(4, 2), (4, 3), (9, 1), (9, 2)]:
            found = ok(client.post(f"{W}/peers/list", json={"prefix": prefix, "page": page, "page_size": size}))
            assert [each["id"] for each in found["items"]] == wanted[(page - 1) * size : page * size]
            assert found["total"] == len(wanted)
    for prefix in ("a" * 257, "a\x00", 7):
        invalid(client.post(f"{W}/peers/list", json={"prefix": prefix}), "prefix")


def test_sessions_are_listed_by_peer(alice, sam):
    for session in ("b", "a", "b"):
        sam.say("Hello.", session=session)
    Peer(alice).say("Hello.")
    found = ok(alice.post(f"{W}/sessions/list", json={"peer_id": sam.id, "page": 2, "page_size": 1}))
    assert ([each["id"] for each in found["items"]], found["total"]) == ([sam.session("b")], 2)
    assert ok(alice.post(f"{W}/sessions/list", json={"peer_id": "nobody"}))["items"] == []


def test_a_peers_metadata_is_replaced_and_masked(alice, sam):
    path = f"{W}/peers/{sam.id}"
    refused(alice.patch(path, json={"metadata": {}}), 404, "not_found")
    created = ok(alice.post(f"{W}/peers", json={"id": sam.id, "metadata": {"plan": "free", "city": "Lima"}}))
    changed = ok(alice.patch(path, json={"metadata": {"plan": "pro", "password": "hunter2hunter2"}}))
    assert changed == created | {"metadata": {"plan": "pro", "password": "[REDACTED]"}}
    for body in ({}, {"metadata": None}, {"metadata": []}, {"metadata": {"a": "x" * 9000}}):
        invalid(alice.patch(path, json=body), "metadata")
    assert ok(alice.get(path)) == changed
