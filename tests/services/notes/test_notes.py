import json

from tests.services.notes.calls import ids, links, listed, ok, read, recall, refused, stats, to, write, write_all


def test_a_new_note_has_the_documented_shape(alice):
    created = ok(alice.post("/mem/notes", json={"content": "Do NOT deploy, ever!", "unknown": 1}), 201)
    note = created["note"]
    assert 0 < created["id"] < 2**53
    assert isinstance(note["created_at"], int)
    assert note["created_at"] > 10**12
    assert not created.get("duplicate")
    assert not note["metadata"]
    expected = {
        "id": created["id"],
        "entity_name": "alice",
        "content": "Do NOT deploy, ever!",
        "importance": 5,
        "base_importance": 5,
        "note_type": "observation",
        "last_accessed": None,
        "recall_count": 0,
        "pool_id": None,
        "supersedes_id": None,
        "room_id": None,
        "tier": "fact",
        "confidence": 0.5,
        "verification_status": "unverified",
        "claim_key": "do deploy ever",
        "version": 1,
    }
    assert {field: note[field] for field in expected} == expected
    assert ok(alice.get(f"/mem/notes/{note['id']}")) == {"note": note, "links": []}


def test_given_fields_come_back_unchanged(alice):
    content = ' <b>"a"</b>\n\tb\u0000 缓存 🙂 \\ '
    metadata = {"n": 1.5, "big": 2**70, "": [None, True, {"é": ""}], "empty": {}}
    note = read(alice, write(alice, content, type="skill", importance=7.5, metadata=metadata, created_at=1700000000000))
    assert (note["content"], note["metadata"], note["created_at"]) == (content, metadata, 1700000000000)
    assert (note["note_type"], note["tier"], note["base_importance"]) == ("skill", "skill", 7.5)
    for given, expected in [("7", 7), (None, 5), (1, 1), (10, 10)]:
        assert read(alice, write(alice, f"importance {given}", importance=given))["importance"] == expected
    words = [f"w{n}" for n in range(14)]
    assert read(alice, write(alice, "Never " + " ".join(words)))["claim_key"].split()[:11] == words[:11]
    assert read(alice, write(alice, " ".join(words)))["claim_key"].split() == words[:12]


def test_a_body_is_json_whatever_the_content_type(alice):
    for kind in ["application/x-www-form-urlencoded", "text/plain", "multipart/form-data", "", "application/json"]:
        body = json.dumps({"content": f"a=b&é {kind}"}, ensure_ascii=False).encode()
        created = ok(alice.post("/mem/notes", content=body, headers={"Content-Type": kind}), 201)
        assert created["note"]["content"] == f"a=b&é {kind}"
    ok(alice.post("/mem/notes", content=b'\xef\xbb\xbf{"content": "saved with a byte order mark"}'), 201)


def test_the_same_agent_content_and_type_give_the_first_note(alice, bob):
    first = write(alice, "Tabs win", importance=3)
    again = ok(alice.post("/mem/notes", json={"content": "Tabs win", "importance": 9}), 201)
    assert (again["id"], again["duplicate"], again["note"]["base_importance"]) == (first, True, 3)
    assert len({first, write(alice, "Tabs win", type="fact"), write(bob, "Tabs win")}) == 3
    ok(alice.delete(f"/mem/notes/{first}"))
    assert write(alice, "Tabs win") != first


def test_a_deleted_note_is_gone_everywhere(alice):
    kept = write(alice, "Lunch is at noon")
    note = write(alice, "The canary runs first", links=[to(kept)])
    assert note in ids(recall(alice, "canary", touch=True))
    assert ok(alice.delete(f"/mem/notes/{note}")) == {"ok": True, "id": note}
    refused(alice.get(f"/mem/notes/{note}"), 404)
    refused(alice.delete(f"/mem/notes/{note}"), 404)
    assert listed(alice) == [kept]
    assert links(alice, kept) == recall(alice, "canary") == []


def test_a_patch_changes_only_the_given_fields(alice):
    note = write(alice, "Builds use Gradle", importance=8, type="fact", metadata={"a": 1})
    assert ids(recall(alice, "Gradle")) == [note]
    before = read(alice, note)
    changed = ok(alice.patch(f"/mem/notes/{note}", json={"content": "Lunch is at noon"}))["note"]
    assert changed == before | {"content": "Lunch is at noon", "claim_key": "lunch is at noon", "version": 2}
    assert recall(alice, "Gradle") == []
    assert ids(recall(alice, "lunch")) == [note]
    ok(alice.patch(f"/mem/notes/{note}", json={"importance": 2, "type": "skill", "metadata": {"b": 2}}))
    fields = {"importance": 2, "base_importance": 2, "note_type": "skill", "tier": "skill", "metadata": {"b": 2}}
    assert read(alice, note) == changed | fields | {"version": 3}
    assert ids(recall(alice, "lunch", type="skill", **{"meta.b": "2"})) == [note]
    assert write(alice, "Lunch is at noon", type="skill") == note
    assert write(alice, "Builds use Gradle", type="fact") != note


def test_a_stale_patch_changes_nothing_and_a_recall_stales_nothing(alice):
    note = write(alice, "The first draft")
    recall(alice, "draft", touch=True)
    for version in ["0", "2"]:
        refused(alice.patch(f"/mem/notes/{note}", json={"content": "lost"}, headers={"If-Match": version}), 412)
    assert read(alice, note)["content"] == "The first draft"
    ok(alice.patch(f"/mem/notes/{note}", json={"content": "second"}, headers={"If-Match": "1"}))
    assert (read(alice, note)["version"], read(alice, note)["recall_count"]) == (2, 1)


def test_a_batch_gives_ids_in_order_and_merges_duplicates(alice):
    old = write(alice, "old")
    new, repeated, other, again = write_all(alice, "new", "old", "other", "new")
    assert (repeated, again) == (old, new)
    assert listed(alice) == [other, new, old]
    body = ok(alice.post("/mem/notes/batch", json={"notes": [{"content": "linked", "links": [to(old)]}]}), 201)
    assert body["count"] == 1
    assert links(alice, old) == [(body["ids"][0], "related_to", old)]
    assert stats(alice)["notes"] == 4
