from tests.services.notes.calls import ids, link, links, ok, read, recall, refused, stats, to, write, write_all

MISSING = 2**52


def test_a_link_shows_at_both_ends_and_is_made_once(alice):
    source, target = write_all(alice, "cause", "effect")
    made = link(alice, source, target, "supports")
    assert made == {"id": made["id"], "source": source, "target": target, "relationship": "supports"}
    assert link(alice, source, target, "supports") == made
    (shown,) = ok(alice.get(f"/mem/notes/{target}"))["links"]
    assert set(shown) == {"id", "source_id", "target_id", "relationship", "created_at"}
    assert shown["id"] == made["id"]
    assert link(alice, source, target, "part_of")["id"] != made["id"]
    assert links(alice, source) == links(alice, target) == [(source, "part_of", target), (source, "supports", target)]

    refused(alice.delete(f"/mem/notes/{target}/link", params=to(source, "supports")), 404)
    assert ok(alice.delete(f"/mem/notes/{source}/link", params=to(target, "supports")))["ok"]
    refused(alice.delete(f"/mem/notes/{source}/link", params=to(target, "supports")), 404)
    assert links(alice, source) == links(alice, target) == [(source, "part_of", target)]
    assert stats(alice)["links"] == 1


def test_link_errors_come_in_order(alice, bob):
    note, foreign = write(alice, "mine"), write(bob, "theirs")
    refused(alice.post(f"/mem/notes/{MISSING}/link", json={}), 404)
    refused(alice.post(f"/mem/notes/{MISSING}/link", json=to("x", "likes")), 404)
    path = f"/mem/notes/{note}/link"
    for target in [None, "x", 1.5, True, [1]]:
        refused(alice.post(path, json=to(target)), 400, "target")
    refused(alice.post(path, json={"target": MISSING}), 400, "relationship")
    refused(alice.post(path, json=to(MISSING, "likes")), 400, "relationship")
    refused(alice.post(path, json=to(MISSING)), 404)
    refused(alice.post(path, json=to(foreign)), 404)
    assert links(alice, note) == links(bob, foreign) == []


def test_links_at_creation_skip_missing_and_foreign_targets(alice, bob):
    own, foreign = write(alice, "mine"), write(bob, "theirs")
    given = [to(own), to(own), to(foreign), to(MISSING)]
    created = ok(alice.post("/mem/notes", json={"content": "new", "links": given}), 201)
    assert [each["target"] for each in created["skipped_links"]] == [foreign, MISSING]
    assert links(alice, created["id"]) == [(created["id"], "related_to", own)]
    assert links(bob, foreign) == []


def test_a_trace_walks_breadth_first_both_ways_and_visits_a_note_once(alice):
    chain = write_all(alice, *"abcdefg")
    for n in range(6):
        link(alice, *(chain[n : n + 2] if n % 2 else (chain[n + 1], chain[n])))
    side = write(alice, "closes a cycle", links=[to(chain[0]), to(chain[1])])

    def trace(**params):
        body = ok(alice.get(f"/mem/notes/{chain[0]}/trace", params=params))
        depths = [each["depth"] for each in body["graph"]]
        assert (body["root"], depths) == (chain[0], sorted(depths))
        assert len(body["graph"][0]["links"]) == 2
        assert not body.get("truncated")
        return body["depth"], sorted((each["depth"], each["note"]["id"]) for each in body["graph"])

    for params, depth in [({}, 2), ({"depth": 1}, 1), ({"depth": 99}, 5), ({"depth": "deep"}, 2)]:
        assert trace(**params) == (depth, sorted([*enumerate(chain[: depth + 1]), (1, side)]))
    refused(alice.get(f"/mem/notes/{MISSING}/trace"), 404)


def test_a_superseded_note_ranks_below_its_successor_while_the_link_lasts(alice):
    old = write(alice, "The staging database is MySQL", importance=10)
    new = write(alice, "We moved staging over to Postgres", importance=1, links=[to(old, "supersedes")])
    assert read(alice, old)["verification_status"] == "superseded"
    assert read(alice, new)["supersedes_id"] == old
    assert ids(recall(alice, "staging database MySQL")) == [new, old]

    ok(alice.delete(f"/mem/notes/{new}/link", params=to(old, "supersedes")))
    assert read(alice, new)["supersedes_id"] is None
    assert ids(recall(alice, "staging database MySQL")) == [old, new]

    link(alice, new, old, "supersedes")
    assert [each["verification_status"] for each in recall(alice, "MySQL")] == ["unverified", "superseded"]
    ok(alice.delete(f"/mem/notes/{new}"))
    assert read(alice, old)["verification_status"] == "unverified"


def test_a_chain_of_successors_ranks_newest_first_and_the_latest_link_wins_a_circle(alice):
    first = write(alice, "The timeout is 10 seconds", importance=10)
    second = write(alice, "The timeout is now 20 seconds", links=[to(first, "supersedes")])
    third = write(alice, "Raised the timeout to a minute", importance=1, links=[to(second, "supersedes")])
    assert ids(recall(alice, "timeout seconds")) == [third, second, first]
    link(alice, first, third, "supersedes")
    assert ids(recall(alice, "timeout seconds")) == [first, third, second]
