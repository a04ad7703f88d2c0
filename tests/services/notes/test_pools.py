import re
from urllib.parse import quote

from pytest import approx

from tests.services.notes.calls import (
    create_pool,
    ids,
    link,
    links,
    listed,
    ok,
    read,
    recall,
    refused,
    scores,
    to,
    write,
)


def names(client):
    return [pool["name"] for pool in ok(client.get("/mem/pools"))["pools"]]


def test_a_pool_is_shared_by_every_agent_of_the_account(alice, bob):
    pool = create_pool(alice, "team")
    assert re.fullmatch("pool_[0-9a-f]{8}", pool["id"])
    assert pool == {"id": pool["id"], "name": "team", "created_by": "alice"}
    refused(bob.post("/mem/pools", json={"name": "team"}), 409)
    created = ok(bob.post("/mem/pools/team/notes", json={"content": "The canary runs first"}), 201)
    assert created["pool"] == "team"
    first, second = created["id"], write(bob, "The canary runs first", pool="team")
    assert listed(alice, "team") == listed(bob) == [second, first]
    assert listed(alice) == recall(bob, "canary") == []
    assert (read(alice, first)["pool_id"], read(alice, first)["entity_name"]) == (pool["id"], "bob")
    shown = ok(bob.get("/mem/pools/team"))
    assert shown.items() >= (pool | {"group_id": None, "note_count": 2}).items()
    assert isinstance(shown["created_at"], int)
    found = ok(alice.get("/mem/pools/team/recall?q=canary"))
    assert (found["pool"], found["query"], set(ids(found["results"]))) == ("team", "canary", {first, second})
    assert read(bob, first)["recall_count"] == 1


def test_pool_names_hold_any_script_but_no_path_characters(alice):
    given = ["团队", "a b", "a!", "a", "notes"]
    for name in given:
        create_pool(alice, name)
        assert ok(alice.get(f"/mem/pools/{quote(name)}/notes"))["pool"] == name
    for name in ["a/b", "a?", "a#", "5%", "", "  ", None, 7, "é" * 129]:
        refused(alice.post("/mem/pools", json={"name": name}), 400, "name")
    refused(alice.post("/mem/pools", json={"name": "x", "members": "bob"}), 400, "members")
    assert names(alice) == sorted(given)


def test_a_pool_does_not_exist_for_a_non_member(alice, bob, carol):
    create_pool(alice, "team", members=["bob"])
    note = write(bob, "The canary runs first", pool="team")
    assert (names(alice), names(bob), names(carol)) == (["team"], ["team"], [])
    for pool in ["team", "missing"]:
        for path in [f"pools/{pool}", f"pools/{pool}/notes", f"pools/{pool}/recall?q=x", f"recall?q=x&pools={pool}"]:
            refused(carol.get(f"/mem/{path}"), 404)
        refused(carol.post(f"/mem/pools/{pool}/notes", json={"content": "x"}), 404)
        refused(carol.put(f"/mem/pools/{pool}/members/carol"), 404)
        refused(carol.delete(f"/mem/pools/{pool}"), 404)
    refused(carol.get(f"/mem/notes/{note}"), 404)
    refused(carol.get(f"/mem/notes/{note}/trace"), 404)


def test_only_the_creator_manages_members(alice, bob, carol):
    create_pool(alice, "team", members=["bob"])
    note = write(bob, "The canary runs first", pool="team")
    assert ids(recall(bob, "canary", pool="team")) == [note]
    refused(bob.put("/mem/pools/team/members/carol"), 403)
    refused(bob.delete("/mem/pools/team/members/alice"), 403)
    refused(bob.delete("/mem/pools/team"), 403)
    ok(alice.put("/mem/pools/team/members/carol"))
    ok(alice.delete("/mem/pools/team/members/bob"))
    assert listed(carol, "team") == [note]
    refused(bob.get("/mem/pools/team/recall?q=canary"), 404)
    refused(bob.delete(f"/mem/notes/{note}"), 404)
    assert listed(bob) == []


def test_only_the_author_or_the_creator_changes_a_pool_note(alice, bob, carol):
    create_pool(alice, "team")
    for editor in [bob, alice]:
        path = f"/mem/notes/{write(bob, 'draft', pool='team')}"
        refused(carol.patch(path, json={"content": "lost"}), 403)
        refused(carol.delete(path), 403)
        assert ok(editor.patch(path, json={"content": "final"}))["note"]["entity_name"] == "bob"
        ok(editor.delete(path))
    assert listed(bob) == []
    assert ok(alice.get("/mem/pools/team"))["note_count"] == 0


def test_members_link_trace_and_spread_inside_one_pool_only(alice, bob, carol):
    create_pool(alice, "team")
    create_pool(alice, "other")
    match, neighbour = write(alice, "Kafka holds the orders", pool="team"), write(bob, "Lunch at noon", pool="team")
    link(carol, match, neighbour)
    for outside in [write(alice, "personal"), write(alice, "elsewhere", pool="other")]:
        refused(alice.post(f"/mem/notes/{match}/link", json=to(outside)), 404)
        refused(alice.post(f"/mem/notes/{outside}/link", json=to(match)), 404)
        assert links(alice, write(alice, "stray", pool="team", links=[to(outside)])) == []
    assert [each["note"]["id"] for each in ok(carol.get(f"/mem/notes/{match}/trace"))["graph"]] == [match, neighbour]
    assert scores(carol, "Kafka", pool="team", wi=1, wr=0, wrel=0) == approx({match: 0.5, neighbour: 0.15})


def test_one_recall_ranks_personal_notes_and_pools_together(alice, bob):
    for name in "abc":
        create_pool(bob, name)
    low, high, _ = (write(bob, "Kafka is up", pool=name, importance=n) for name, n in [("a", 2), ("b", 9), ("c", 5)])
    own = write(alice, "Kafka is up")
    assert ids(recall(alice, "Kafka", pools="a, b,a", touch=True)) == [high, own, low]
    assert [read(alice, note)["recall_count"] for note in [high, own, low]] == [1, 1, 1]


def test_a_deleted_pool_takes_its_notes_along_and_frees_its_name(alice, bob):
    old = create_pool(alice, "team")
    note = write(bob, "The canary runs first", pool="team")
    assert ids(recall(bob, "canary", pool="team")) == [note]
    assert ok(alice.delete("/mem/pools/team"))["ok"]
    assert names(alice) == []
    assert create_pool(bob, "team")["id"] != old["id"]
    refused(bob.get(f"/mem/notes/{note}"), 404)
    assert listed(bob) == listed(bob, "team") == recall(bob, "canary", pool="team") == []
