"""What a key that is bound to one peer does with its own memory, and in a session that it shares."""

import pytest

from tests.services.calls import INJECTION, Peer, W, contents, invalid, queue, refused, user
from tests.services.notes.calls import ok
from tests.stored import stored_rows

SCOPES = ["memory.read", "memory.write", "ingest", "query"]
pytestmark = pytest.mark.off_stack("needs settings of its own")
on_sqlite = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


@pytest.fixture
def deployment(deployment):
    deployment.default = deployment.instance(RECITE_READER="none", RECITE_EMBEDDER="none")
    return deployment


@pytest.fixture
def ann(issue_key):
    return issue_key("default", peer_id="ann")


@pytest.fixture
def ben(issue_key):
    return issue_key("default", peer_id="ben")


def write(client, peer, session, content="Hello.", **fields):
    return client.post(f"{W}/sessions/{session}/messages", json={"peer_id": peer, "messages": [user(content)]} | fields)


def create(client, session, **metadata):
    return ok(client.post(f"{W}/sessions", json={"id": session, "metadata": metadata}))


def read(client, session):
    return ok(client.get(f"{W}/sessions/{session}"))


def sessions(client, **body):
    return [each["id"] for each in ok(client.post(f"{W}/sessions/list", json=body))["items"]]


@on_sqlite
def test_a_key_keeps_its_peer_and_a_format_that_earlier_releases_refuse(deployment, admin):
    body = {"account": "acme", "agent": "phone", "scopes": SCOPES}
    invalid(admin.post("/admin/keys", json=body | {"peer_id": "a/b"}), "peer_id")
    invalid(admin.post("/admin/keys", json=body | {"peer_id": ""}), "peer_id")
    whole, bound = (ok(admin.post("/admin/keys", json=body | {"peer_id": peer}), 201) for peer in (None, "Zoë"))
    rotated = ok(admin.post(f"/admin/keys/{bound['id']}/rotate"))
    listed = {key["id"]: key["peer_id"] for key in ok(admin.get("/admin/keys"))["items"]}
    assert (listed, rotated["peer_id"]) == ({whole["id"]: None, bound["id"]: "Zoë"}, "Zoë")
    assert ok(deployment.client(rotated["secret"]).get("/v1/access"))["credential"]["peerId"] == "Zoë"
    formats = {(row["id"]["S"], row["format"]["N"]) for row in stored_rows(deployment) if "secret_hash" in row}
    assert formats == {(whole["id"], "2"), (bound["id"], "3")}


def test_a_shared_session_shows_each_peer_its_own_part(alice, ann, ben):
    for client, peer, content in [(ann, "ann", "One."), (ben, "ben", "Two."), (ann, "ann", "Three.")]:
        ok(write(client, peer, "room", content), 202)
    second = ok(ann.post(f"{W}/sessions/room/messages/list", json={"page": 2, "page_size": 1}))
    assert (contents(second["items"]), second["total"]) == (["Three."], 2)
    assert [read(client, "room")["peer_ids"] for client in (ann, ben, alice)] == [["ann"], ["ben"], ["ann", "ben"]]
    assert [queue(client) for client in (ann, ben, alice)] == [{"succeeded": count} for count in (2, 1, 3)]


def test_creating_another_peers_session_looks_like_creating_a_new_one(deployment, alice, ann, ben):
    first = create(ben, "room", topic="divorce")
    deployment.clock.advance(days=1)
    joined, fresh = create(ann, "room", topic="cats"), create(ann, "porch", topic="cats")
    assert joined | {"id": "porch", "created_at": fresh["created_at"]} == fresh
    assert joined["created_at"][:10] != first["created_at"][:10]
    assert (create(ann, "room", topic="dogs"), read(ann, "room"), read(ben, "room")) == (joined, joined, first)
    assert read(alice, "room")["metadata"] == {"topic": "divorce"}
    assert sessions(ann) == sessions(alice, peer_id="ann") == ["porch", "room"]


@on_sqlite
def test_the_accounts_metadata_is_shown_only_to_a_peer_that_the_account_put_there_alone(alice, ann, ben):
    for session in ("own", "meant for ben"):
        create(alice, session, ticket="7")
    ok(write(alice, "ann", "own"), 202)
    ok(write(ben, "ben", "own"), 202)
    ok(write(ann, "ann", "meant for ben"), 202)
    assert [read(ann, session)["metadata"] for session in ("own", "meant for ben")] == [{"ticket": "7"}, {}]
    ok(write(alice, "cy", "own"), 202)
    assert read(ann, "own")["metadata"] == {}
    ok(alice.delete(f"{W}/peers/cy"), 202)
    assert read(ann, "own")["metadata"] == {}


@pytest.mark.parametrize("erased", ["peers/ann", "sessions/porch"])
@pytest.mark.parametrize("by_itself", [True, False])
def test_a_session_without_a_write_is_left_by_either_erasure(lite, erased, by_itself):
    key = {"account": "default", "agent": "phone", "scopes": SCOPES, "peer_id": "ann"}
    ann = lite.client(ok(lite.client("admin-key").post("/admin/keys", json=key), 201)["secret"])
    alice = lite.client("alice-key")
    create(ann, "porch", topic="quokka")
    client = ann if by_itself else alice
    Peer(client).wait(ok(client.delete(f"{W}/{erased}"), 202))
    refused(ann.get(f"{W}/sessions/porch"), 404, "not_found")
    assert ok(ann.post(f"{W}/sessions/list"))["total"] == 0
    assert [row for row in stored_rows(lite) if "quokka" in str(row) or "session_id" in row] == []


@on_sqlite
def test_idempotency_keys_are_the_peers_own(alice, ann, ben):
    sent = ok(write(alice, "ben", "room", idempotency_key="turn-1"), 202)
    own = ok(write(ann, "ann", "room", idempotency_key="turn-1"), 202)
    assert own["event_id"] != sent["event_id"]
    for client, peer, receipt in [(ann, "ann", own), (alice, "ann", own), (ben, "ben", sent)]:
        assert ok(write(client, peer, "room", idempotency_key="turn-1"), 202) == receipt
    refused(write(ann, "ann", "room", "Other words.", idempotency_key="turn-1"), 409, "idempotency_conflict")
    ok(write(ann, "ann", "room", idempotency_key="turn-2"), 202)
    ok(write(alice, "ben", "room", idempotency_key="turn-2"), 202)


@on_sqlite
def test_events_of_every_status_are_counted_and_listed_for_their_own_peer(deployment, ann, ben, broken_extractor):
    for client, peer in [(ann, "ann"), (ben, "ben")]:
        for content in ("Hello.", "It went kaboom.", INJECTION):
            ok(write(client, peer, "room", content), 202)
    with deployment.held():
        ok(write(ann, "ann", "room"), 202)
        assert queue(ann) == {"queued": 1, "succeeded": 1, "failed": 1, "quarantined": 1}
        assert queue(ben) == {"succeeded": 1, "failed": 1, "quarantined": 1}
        events = ok(ann.post(f"{W}/events/list"))
    assert (events["total"], {event["peer_id"] for event in events["items"]}) == (3, {"ann"})


@on_sqlite
def test_a_bound_keys_lists_read_the_same_rows_however_many_others_there_are(deployment, admin, alice, monkeypatch):
    key = {"account": "default", "agent": "phone", "scopes": SCOPES, "peer_id": "ann"}
    ann = deployment.client(ok(admin.post("/admin/keys", json=key), 201)["secret"])
    ok(write(ann, "ann", "room", INJECTION), 202)

    def rows_queried():
        found, query = [], deployment.table.query

        def watched(*args, **options):
            page = query(*args, **options)
            found.extend(page.rows)
            return page

        with monkeypatch.context() as patch:
            patch.setattr(deployment.table, "query", watched)
            totals = [ok(ann.post(f"{W}/{kind}/list"))["total"] for kind in ("peers", "sessions", "events")]
            assert (totals, queue(ann)) == ([1, 1, 1], {"quarantined": 1})
        return found

    alone = rows_queried()
    for peer in ("ben", "cy"):
        ok(write(alice, peer, peer, INJECTION), 202)
    assert rows_queried() == alone != []


@on_sqlite
def test_history_names_the_key_that_made_each_change(alice, ann):
    own = Peer(ann, "ann")
    claim = own.learn("I live in Lima.")
    ok(own.correct(claim, "I live in Quito."))
    ok(Peer(alice, "ann").withdraw(own.claim(claim["id"])))
    key_id = ok(ann.get("/v1/access"))["credential"]["id"]
    assert [entry["actor"] for entry in own.history(claim)] == [None, key_id, "fixed:alice"]

    for value in ("a", "b"):
        ok(alice.put("/mem/core/goal", json={"value": value}))
    ok(alice.delete("/mem/core/goal"))
    assert [entry["actor"] for entry in ok(alice.get("/mem/core/goal/history"))["history"]] == ["fixed:alice"] * 2
