"""Core keys and members that a path would turn into other names, behind a gateway that cuts the path at a `?`."""

import random

import pytest

from recite_client import InvalidArgument, Recite
from recite_local.payload import Request
from tests.mcp.calls import call
from tests.services.notes.calls import create_pool, ok, put, refused

ENTRY, HISTORY, MEMBERS = "/mem/core-entry", "/mem/core-entry/history", "/mem/pools/team/members"
AWKWARD = [
    "a?b",
    "a#b",
    "a/",
    "/a",
    "a%2F",
    "%61",
    "a%",
    ".",
    "..",
    "b/../a",
    "a/history",
    "a&key=a",
    "a+b",
    "a ",
    "é?",
]
one_table = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


@pytest.fixture
def cutting(monkeypatch):
    """The gateway decodes the path and drops what follows a `?`, as an HTTP API is reported to."""
    decoded = Request.path.fget
    monkeypatch.setattr(Request, "path", property(lambda request: decoded(request).partition("?")[0]))


@pytest.fixture
def recite(alice, cutting):
    return Recite("http://localhost", "alice-key", http=alice)


def values(client):
    return {entry["key"]: entry["value"] for entry in ok(client.get("/mem/core"))["entries"]}


def test_each_key_is_written_read_and_purged_apart_from_the_others(alice):
    put(alice, "a", "plain")
    for key in ("a?b", "a/", "a%2F#", "..", "a/history", "é+ &"):
        named = {"params": {"key": key}}
        first = alice.put(ENTRY, json={"value": "one"}, headers={"If-Match": "0"}, **named)
        second = ok(alice.put(ENTRY, json={"value": "two"}, headers={"If-Match": first.headers["ETag"]}, **named))
        assert ok(alice.get(ENTRY, **named)) == second
        assert values(alice) == {"a": "plain", key: "two"}
        refused(alice.delete(ENTRY, headers={"If-Match": first.headers["ETag"]}, **named), 412)
        assert ok(alice.delete(ENTRY, **named)) == {"ok": True, "key": key}
        page = ok(alice.get(HISTORY, params={"key": key, "limit": 1}))
        rest = ok(alice.get(HISTORY, params={"key": key, "cursor": page["next_cursor"]}))
        assert [each["old_value"] for each in page["history"] + rest["history"]] == ["two", "one"]
        ok(alice.delete(ENTRY, params={"key": key, "purge": True}))
        assert ok(alice.get(HISTORY, **named))["history"] == []
    assert values(alice) == {"a": "plain"}


@one_table
def test_this_gateway_does_turn_a_path_into_another_key(alice, cutting):
    put(alice, "a", "plain")
    assert ok(alice.delete("/mem/core/a%3Fb"))["key"] == "a"


@one_table
def test_the_client_never_takes_one_key_or_member_for_another(alice, recite):
    draw = random.Random(1)
    pieces = ["a", "?", "#", "/", "%", "%2F", "%3F", ".", "..", "/history", "&", "=", "+", ";", "\\", "{}", "名"]
    names = sorted({"a", *AWKWARD, *("".join(draw.choices(pieces, k=3)) for _ in range(10))})
    recite.pools.create("team", members=[])
    for name in names:
        recite.core.set(name, "old")
        recite.core.set(name, name)
        recite.pools.add_member("team", name)
    assert values(alice) == {name: name for name in names}
    while names:
        name = names.pop()
        assert recite.core.get(name).value == name
        assert [each.new_value for each in recite.core.history(name)] == [name]
        recite.core.delete(name)
        assert sorted(values(alice)) == names
        assert recite.pools.remove_member("team", name).members == sorted([*names, "alice"])


@one_table
def test_the_client_sends_no_label_that_a_gateway_could_cut(recite):
    erasers = [recite.pools.delete, recite.peers.erase, recite.sessions.erase, recite.accounts.erase]
    for erase in (*erasers, recite.sources.erase, lambda pool: recite.pools.remove_member(pool, "bob")):
        for label in ("a?b", "a#b", "a/", "%61", "..", ""):
            with pytest.raises(InvalidArgument):
                erase(label)


@one_table
def test_mcp_reaches_the_same_keys(alice, cutting):
    for key in AWKWARD:
        written = call(alice, "set_core", key=key, value=key)
        assert call(alice, "get_core", key=key) == ok(alice.get(ENTRY, params={"key": key})) == written


@one_table
def test_a_key_that_was_stored_through_a_path_is_found_by_query(alice):
    for path, key in {"a%3Fb": "a?b", "dir%2F/": "dir/", "%2E%2E": "..", "100%25": "100%", "a+b": "a+b"}.items():
        assert put(alice, path, "kept") == ok(alice.get(ENTRY, params={"key": key}))


@one_table
def test_every_key_survives_export_and_import(alice, issue_key):
    for key in AWKWARD:
        for value in ("old", key):
            ok(alice.put(ENTRY, params={"key": key}, json={"value": value}))
    other = issue_key("other", agent="alice")
    ok(other.post("/v1/import", json={"version": 1, "records": ok(alice.get("/v1/export"))["records"]}))
    assert values(other) == {key: key for key in AWKWARD}


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "is required"),
        ("purge=true", "is required"),
        ("NAME=", "must not be empty"),
        ("NAME", "must not be empty"),
        ("NAME=+", "must not be empty"),
        ("NAME=a%00", "control characters"),
        (f"NAME={'a' * 257}", "256 bytes"),
        ("NAME=b&NAME=a", "Give one"),
        ("NAME=a&b", "%26"),
        ("NAME=a%FF", "UTF-8"),
    ],
    ids=lambda value: value[:16],
)
@one_table
def test_a_missing_or_badly_escaped_name_is_refused_and_changes_nothing(alice, query, cause):
    put(alice, "a", "kept")
    create_pool(alice, "team", members=["a"])
    for path, methods in {ENTRY: ["GET", "PUT", "DELETE"], HISTORY: ["GET"], MEMBERS: ["PUT", "DELETE"]}.items():
        url = f"{path}?{query.replace('NAME', 'agent' if path == MEMBERS else 'key')}"
        for method in methods:
            refused(alice.request(method, url, json={"value": "lost"}), 400, cause)
    assert values(alice) == {"a": "kept"}
    assert ok(alice.get("/mem/pools/team"))["members"] == ["a", "alice"]


def test_only_the_creator_of_the_same_pool_changes_members_by_query(alice, bob, carol):
    create_pool(alice, "team", members=["bob", "a?b"])
    for method in ("PUT", "DELETE"):
        named = {"params": {"agent": "a?b"}}
        refused(bob.request(method, MEMBERS, **named), 403)
        refused(carol.request(method, MEMBERS, **named), 404)
        refused(alice.request(method, MEMBERS, headers={"If-Match": "pool_00000000"}, **named), 412)
    assert ok(alice.delete(MEMBERS, params={"agent": "a?b"}))["members"] == ["alice", "bob"]
