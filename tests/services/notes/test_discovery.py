import json

import pytest

from tests.services.notes.calls import create_pool, link, ok, put, refused, stats, write, write_all


def test_discovery_and_health_need_no_key(anonymous):
    assert ok(anonymous.get("/mem/health")) == {"status": "ok", "service": "marina-mem", "version": 1}
    body = ok(anonymous.get("/mem"))
    assert body == ok(anonymous.get("/mem/"))
    assert body["version"] == 1
    assert all(body[field] for field in ["name", "description", "auth", "features"])
    assert set(body["note_types"]) == {"observation", "fact", "decision", "inference", "skill", "episode", "principle"}
    assert set(body["relationships"]) == {"supports", "contradicts", "caused_by", "related_to", "part_of", "supersedes"}
    endpoints = json.dumps(body["endpoints"])
    for part in ["/mem/notes/batch", "/trace", "/mem/recall", "/history", "/members/", "/mem/stats", "importance"]:
        assert part in endpoints


def test_unknown_routes_and_methods_are_refused(alice):
    for path in ["/mem/nothing", "/mem/notes/1/nothing", "/mem/recall/nothing", "/mem/pools/p/nothing"]:
        refused(alice.get(path), 404)
    for method, path in [("PUT", "notes"), ("POST", "recall"), ("POST", "core/k"), ("DELETE", "stats")]:
        refused(alice.request(method, f"/mem/{path}"), 405)


@pytest.mark.off_stack("the emulator never matches {proxy+} to an empty rest of the path")
def test_a_trailing_slash_changes_nothing(alice):
    note = ok(alice.post("/mem/notes/", json={"content": "Slashes are fine"}), 201)["id"]
    ok(alice.put("/mem/core/goal/", json={"value": "ship"}))
    create_pool(alice, "team")
    paths = ["notes", f"notes/{note}", "core", "core/goal", "core/goal/history", "pools", "pools/team", "stats"]
    for path in [*paths, "health", "recall", "pools/team/recall"]:
        assert ok(alice.get(f"/mem/{path}/?q=volcano")) == ok(alice.get(f"/mem/{path}?q=volcano"))


def test_stats_count_what_the_agent_owns_now(alice, bob):
    first, second, third = write_all(alice, "one", "two", "three")
    write(alice, "one")
    link(alice, first, second)
    link(alice, first, second)
    link(alice, third, first)
    put(alice, "goal", "a")
    put(alice, "goal", "b")
    create_pool(alice, "mine")
    create_pool(bob, "theirs")
    write(alice, "shared", pool="mine")
    assert stats(alice) == {"agent": "alice", "notes": 3, "links": 2, "coreKeys": 1, "pools": 1}
    for path in [f"notes/{second}", "core/goal", "pools/mine"]:
        ok(alice.delete(f"/mem/{path}"))
    assert stats(alice) == {"agent": "alice", "notes": 2, "links": 1, "coreKeys": 0, "pools": 0}
