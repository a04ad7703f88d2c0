from urllib.parse import quote

from tests.services.notes.calls import history, ok, put, refused


def test_every_write_raises_the_version_and_all_but_the_first_enter_the_history(alice, bob):
    first = put(alice, "goal", "a")
    times = {"created_at": first["created_at"], "updated_at": first["created_at"]}
    assert first == {"entity_name": "alice", "key": "goal", "value": "a", "version": 1, "etag": first["etag"], **times}
    assert ok(alice.get("/mem/core/goal/history")).items() >= {"key": "goal", "history": [], "count": 0}.items()
    assert put(alice, "goal", "a")["version"] == 2
    last = put(alice, "goal", "")
    assert (last["version"], last["value"], last["created_at"]) == (3, "", first["created_at"])
    assert ok(alice.get("/mem/core/goal")) == last
    changes = history(alice, "goal")
    assert [(each["version"], each["old_value"], each["new_value"]) for each in changes] == [
        (3, "a", ""),
        (2, "a", "a"),
    ]
    assert set(changes[0]) == {"id", "entity_name", "key", "old_value", "new_value", "changed_at", "version", "actor"}
    assert changes[0]["id"] != changes[1]["id"]
    assert history(bob, "goal") == history(alice, "goa") == []


def test_a_delete_keeps_the_history_and_a_purge_removes_it(alice):
    for key in ["goal", "goal/2"]:
        put(alice, key, "a")
        put(alice, key, "b")
    assert ok(alice.delete("/mem/core/goal")) == {"ok": True, "key": "goal"}
    refused(alice.get("/mem/core/goal"), 404)
    refused(alice.delete("/mem/core/goal"), 404)
    assert [each["key"] for each in ok(alice.get("/mem/core"))["entries"]] == ["goal/2"]
    put(alice, "goal", "c", headers={"If-Match": "0"})
    put(alice, "goal", "d")
    changes = [(each["old_value"], each["new_value"], each.get("deleted")) for each in history(alice, "goal")]
    assert changes == [("c", "d", None), ("b", "", True), ("a", "b", None)]
    ok(alice.delete("/mem/core/goal?purge=true"))
    assert history(alice, "goal") == []
    assert len(history(alice, "goal/2")) == 1


def test_the_history_of_a_deleted_key_can_still_be_purged(alice):
    put(alice, "goal", "a")
    put(alice, "goal", "b")
    ok(alice.delete("/mem/core/goal"))
    ok(alice.delete("/mem/core/goal?purge=true"))
    assert history(alice, "goal") == []


def test_if_match_guards_writes_and_deletes(alice):
    def attempt(method, version):
        return alice.request(method, "/mem/core/goal", json={"value": "lost"}, headers={"If-Match": version})

    refused(attempt("PUT", "1"), 412)
    put(alice, "goal", "a", headers={"If-Match": "0"})
    put(alice, "goal", "b", headers={"If-Match": '"1"'})
    for method in ["PUT", "DELETE"]:
        for version in ["0", "1", "3"]:
            refused(attempt(method, version), 412)
        refused(attempt(method, "soon"), 400, "If-Match")
    assert ok(alice.get("/mem/core/goal"))["value"] == "b"
    ok(attempt("DELETE", "2"))


def test_keys_hold_any_text_and_list_in_order(alice):
    keys = ["a", "a b", "a/b", "a!", "a#b", "a?b", "a+b", "100%", "a%20b", "%25", "history", "目标", "Z", "#" * 256]
    for key in keys:
        assert put(alice, quote(key, safe=""), key)["key"] == key
    assert ok(alice.get("/mem/core/a/b"))["value"] == "a/b"
    assert ok(alice.get("/mem/core/history"))["value"] == "history"
    refused(alice.put("/mem/core/a/history", json={"value": "x"}), 400, "history")
    body = ok(alice.get("/mem/core"))
    assert [(each["key"], each["value"]) for each in body["entries"]] == [(key, key) for key in sorted(keys)]
    assert body["count"] == len(keys)
