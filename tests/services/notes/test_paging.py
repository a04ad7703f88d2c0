from tests.services.notes.calls import (
    create_pool,
    history,
    ids,
    listed,
    ok,
    pages,
    put,
    recall,
    refused,
    write,
    write_all,
)

DAY = 86_400_000
START = 1_700_000_000_000


def test_notes_page_last_written_first_while_the_list_changes(alice):
    create_pool(alice, "team")
    written = [write(alice, f"note {n}", pool="team" if n % 2 else None, created_at=START - n) for n in range(5)]
    newest = written[::-1]
    assert [ids(page) for page in pages(alice, "/mem/notes", "notes", limit=2)] == [newest[:2], newest[2:4], newest[4:]]
    assert [ids(page) for page in pages(alice, "/mem/pools/team/notes", "notes", limit=1)] == [[newest[1]], [newest[3]]]
    cursor = ok(alice.get("/mem/notes?limit=1"))["next_cursor"]
    write(alice, "later")
    ok(alice.delete(f"/mem/notes/{newest[0]}"))
    assert listed(alice, cursor=cursor) == newest[1:]


def test_an_odd_limit_means_the_default_or_is_clamped(alice):
    write_all(alice, *(f"note {n}" for n in range(51)))
    for limit, count in [("", 50), (0, 50), ("all", 50), ("NaN", 50), (7, 7), (10**30, 51)]:
        assert len(listed(alice, limit=limit)) == count, limit
    assert 1 <= len(listed(alice, limit=-1)) <= 50


def test_core_keys_history_and_pools_page_too(alice):
    for name in "cab":
        put(alice, name, "0")
        create_pool(alice, name)
    for path, field, label in [("/mem/core", "entries", "key"), ("/mem/pools", "pools", "name")]:
        assert [[each[label] for each in page] for page in pages(alice, path, field, limit=2)] == [["a", "b"], ["c"]]
    for n in range(11):
        put(alice, "a", str(n))
    found = pages(alice, "/mem/core/a/history", "history")
    assert [[each["version"] for each in page] for page in found] == [list(range(12, 2, -1)), [2]]
    assert len(history(alice, "a", limit=1000)) == 11
    for path in ["notes", "core", "core/a/history", "pools", "pools/a/notes"]:
        for cursor in ["?!", "é", "A" * 3000]:
            refused(alice.get(f"/mem/{path}", params={"cursor": cursor}), 400, "cursor")


def test_filters_apply_before_the_cut_to_limit(alice, bob):
    create_pool(alice, "team")
    for pool in [None, "team"]:
        metadata = {"repo": "api", "pr": 7, "open": True}
        old = write(alice, "Kafka was slow", pool, type="fact", importance=1, created_at=START, metadata=metadata)
        new = write(alice, "Kafka", pool, importance=10, created_at=START + 2 * DAY, metadata={"repo": "web"})
        for params, expected in [
            ({"type": "fact"}, [old]),
            ({"until": START + DAY}, [old]),
            ({"since": START + DAY}, [new]),
            ({"since": START, "until": START}, [old]),
            ({"meta.repo": "api", "meta.pr": "7", "meta.open": "true"}, [old]),
            ({"meta.repo": "web", "type": "fact"}, []),
            ({"meta.missing": "x"}, []),
            ({"author": "bob"}, []),
        ]:
            assert listed(alice, pool, limit=1, **params) == expected, params
            assert ids(recall(alice, "Kafka", pool, limit=1, **params)) == expected, params
    theirs = write(bob, "Kafka is fine", "team")
    assert listed(alice, "team", author="bob") == ids(recall(alice, "Kafka", "team", author="bob")) == [theirs]
    for name, value in [("type", "rumour"), ("since", "Tuesday"), ("until", "1.5x")]:
        refused(alice.get("/mem/notes", params={name: value}), 400, name)
        refused(alice.get("/mem/recall", params={"q": "x", name: value}), 400, name)


def test_large_replies_stay_under_lambdas_limit_and_say_that_they_were_cut(alice):
    # JSON spends six bytes on a control character, so a dozen notes are enough to pass the limit.
    filler = "\x01" * 99_000
    root = write(alice, "root")
    notes = [
        write(alice, f"Kafka {n} {filler}", links=[{"target": root, "relationship": "part_of"}]) for n in range(12)
    ]
    found = pages(alice, "/mem/notes", "notes")
    assert len(found) > 1
    assert [note["id"] for page in found for note in page] == [*notes[::-1], root]
    for path, field in [("/mem/recall?q=Kafka", "results"), (f"/mem/notes/{root}/trace", "graph")]:
        response = alice.get(path)
        assert len(response.content) < 6_000_000
        assert ok(response)["truncated"] is True
        assert 1 < len(response.json()[field]) < 13
