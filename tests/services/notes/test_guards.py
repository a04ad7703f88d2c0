"""Changes that apply only to what their caller saw, and retries that apply once."""

import re

import pytest

from tests.mcp.calls import call, refusal
from tests.services.notes.calls import (
    create_pool,
    history,
    ids,
    link,
    listed,
    ok,
    put,
    read,
    recall,
    refused,
    to,
    write,
)
from tests.stored import stored_bytes


def matching(tag):
    return {"If-Match": str(tag)}


@pytest.mark.parametrize("purge", ["false", "true"])
def test_an_etag_does_not_match_a_key_that_was_deleted_and_made_again(alice, purge):
    first = alice.put("/mem/core/goal", json={"value": "a"})
    etag = ok(first)["etag"]
    assert first.headers["ETag"] == alice.get("/mem/core/goal").headers["ETag"] == f'"{etag}"'
    ok(alice.delete("/mem/core/goal", params={"purge": purge}, headers=matching(first.headers["ETag"])))
    refused(alice.put("/mem/core/goal", json={"value": "lost"}, headers=matching(etag)), 412, "does not exist")
    again = put(alice, "goal", "a")
    assert again["version"] == 1
    refused(alice.put("/mem/core/goal", json={"value": "lost"}, headers=matching(etag)), 412, "changed")
    refused(alice.delete("/mem/core/goal", headers=matching(etag)), 412, "changed")
    assert ok(alice.get("/mem/core"))["entries"] == [again]
    assert put(alice, "goal", "b", headers=matching(f'W/"{again["etag"]}"'))["version"] == 2


def test_a_value_that_was_never_overwritten_is_in_the_history_once_deleted(alice):
    put(alice, "goal", "a")
    ok(alice.delete("/mem/core/goal"))
    put(alice, "goal", "b")
    put(alice, "goal", "")
    emptied, deleted = history(alice, "goal")
    assert deleted.items() >= {"old_value": "a", "new_value": "", "version": 0, "deleted": True}.items()
    assert (emptied["new_value"], "deleted" in emptied) == ("", False)


@pytest.mark.parametrize("table", ["sqlite"], indirect=True)
def test_a_purged_key_and_a_deleted_pool_leave_no_text_in_storage(deployment, alice):
    for value in ("zebrafinch", "quokka"):
        put(alice, "goal", value)
    assert b"zebrafinch" in stored_bytes(deployment)
    ok(alice.delete("/mem/core/goal?purge=true"))
    assert not re.search(b"zebrafinch|quokka", stored_bytes(deployment))
    write(alice, "wombat", create_pool(alice, "team")["name"])
    ok(alice.delete("/mem/pools/team"))
    assert b"wombat" not in stored_bytes(deployment)


def test_a_note_that_has_changed_is_not_deleted(alice):
    note = write(alice, "Draft")
    ok(alice.patch(f"/mem/notes/{note}", json={"content": "Final"}))
    refused(alice.delete(f"/mem/notes/{note}", headers=matching(1)), 412, "version is 2")
    refused(alice.delete(f"/mem/notes/{note}", headers=matching("soon")), 400, "If-Match")
    assert read(alice, note)["content"] == "Final"
    ok(alice.delete(f"/mem/notes/{note}", headers=matching(2)))


@pytest.mark.parametrize("table", ["sqlite"], indirect=True)
def test_the_tools_take_the_same_guards(alice):
    etag, note = put(alice, "goal", "a")["etag"], write(alice, "Draft")
    assert call(alice, "set_core", key="goal", value="b", if_match=etag)["version"] == 2
    assert refusal(alice, "set_core", key="goal", value="lost", if_match=etag)["code"] == "precondition_failed"
    assert refusal(alice, "delete_note", note_id=note, if_match=2)["code"] == "precondition_failed"
    assert call(alice, "delete_note", note_id=note, if_match=1)["ok"]


def test_a_pools_id_keeps_writes_from_a_later_pool_of_its_name(alice):
    old = create_pool(alice, "team")["id"]
    ok(alice.delete("/mem/pools/team"))
    new = create_pool(alice, "team", members=["bob"])["id"]
    writes = [("POST", "/notes"), ("PUT", "/members/eve"), ("DELETE", "/members/bob"), ("DELETE", "")]

    def attempts(tag):
        body = {"content": "Hello"}
        return [
            alice.request(verb, f"/mem/pools/team{path}", json=body, headers=matching(tag)) for verb, path in writes
        ]

    for stale, malformed in zip(attempts(old), attempts("team"), strict=True):
        refused(stale, 412, "another pool")
        refused(malformed, 400, "pool's id")
    assert ok(alice.get("/mem/pools/team")).items() >= {"members": ["alice", "bob"], "note_count": 0}.items()
    assert [each.status_code for each in attempts(new)] == [201, 200, 200, 200]


def test_a_pool_note_sent_again_with_its_key_is_stored_once(alice, bob):
    def send(client, key, content="Hello"):
        body = {"content": content, "links": [to(2**50)]}
        return client.post("/mem/pools/team/notes", json=body, headers={"Idempotency-Key": key})

    create_pool(alice, "team")
    first = ok(send(alice, "one"), 201)
    assert ok(send(alice, "one"), 201) == first
    refused(send(alice, "one", "Goodbye"), 409, "Idempotency-Key")
    refused(send(alice, "k" * 300), 400, "idempotency-key")
    others = [ok(send(alice, "two"), 201), ok(send(bob, "one"), 201)]
    assert listed(alice, "team") == ids([first, *others])[::-1]
    ok(alice.delete(f"/mem/notes/{first['id']}"))
    assert read(alice, ok(send(alice, "one", "Goodbye"), 201)["id"])["content"] == "Goodbye"


def test_recall_takes_any_pool_by_a_repeated_parameter(alice):
    names = ["ops, east", " padded ", "plain"]
    written = {write(alice, "The canary runs first", create_pool(alice, name)["name"]) for name in names}
    found = ok(alice.get("/mem/recall", params={"q": "canary", "pool": names, "pools": "plain"}))
    assert sorted(ids(found["results"])) == sorted(written)
    refused(alice.get("/mem/recall", params={"q": "canary", "pool": "ops"}), 404)
    refused(alice.get("/mem/recall", params={"q": "canary", "pool": list(map(str, range(21)))}), 400, "at most 20")


def test_a_linked_result_shows_its_own_parts_and_the_note_that_brought_it(deployment, alice):
    create_pool(alice, "team")
    write(alice, "Sam prefers tabs")
    linked, match = write(alice, "Lunch is at noon", "team", importance=8), write(alice, "Kafka holds orders", "team")
    link(alice, match, linked)
    deployment.clock.advance(days=1)
    first, second = recall(alice, "Kafka", pools="team", explain="true")
    assert (first["explain"]["via"], second["explain"]["via"]) == (None, match)
    parts = [second["explain"][part] for part in ["importance", "recency", "relevance", "spread"]]
    assert parts == pytest.approx([0.8, 0.5, 0, second["score"]], abs=1e-3)
