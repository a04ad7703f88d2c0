"""A cold instance answers from a snapshot as it would from the rows, and the logs stay short."""

import pytest

from recite.services.notes import usage
from recite.store import snapshots
from tests.services.calls import Peer, W
from tests.services.notes.calls import ok
from tests.stored import stored_keys

TOPICS = ["deploy", "cache", "invoice"]


@pytest.fixture(autouse=True)
def _short_intervals(monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_ROWS", 4)
    monkeypatch.setattr(usage, "MIN_RECALLS_A_FOLD", 3)


class Watched:
    """A table that notes whether a view was built from the rows."""

    def __init__(self, table):
        self.table, self.rebuilt = table, False

    def __getattr__(self, name):
        return getattr(self.table, name)

    def query(self, pk, low, *rest, **options):
        self.rebuilt |= low == "i#"
        return self.table.query(pk, low, *rest, **options)


def cold(deployment, read, **env):
    table = Watched(deployment.table)
    with deployment.held():
        return read(deployment.instance(table, **env).client("alice-key")), table.rebuilt


def recall(client):
    results = ok(client.get("/mem/recall", params={"q": "deploy", "touch": "false", "wr": 0}))["results"]
    assert results
    return results


def saved(deployment):
    return [key for key in deployment.blobs.under("") if "/snapshots/" in key]


def fill(client, count):
    ids = []
    for n in range(count):
        links = [{"target": ids[-3], "relationship": "supersedes"}] if n % 4 == 3 else []
        note = {"content": f"The {TOPICS[n % 3]} step {n} is slow", "links": links}
        ids.append(ok(client.post("/mem/notes", json=note), 201)["id"])
        ok(client.get("/mem/recall", params={"q": "deploy"}))
    return ids


def test_cold_and_lagging_instances_catch_up_past_trimmed_logs(deployment, alice):
    lagging = deployment.instance().client("alice-key")
    first = fill(alice, 2)
    recall(lagging)
    ok(alice.delete(f"/mem/notes/{fill(alice, 20)[3]}"))
    ok(alice.patch(f"/mem/notes/{first[0]}", json={"content": "The deploy is quick"}))

    assert cold(deployment, recall) == (recall(alice), False)
    assert recall(lagging) == recall(alice)
    assert ok(lagging.get(f"/mem/notes/{first[0]}"))["note"]["recall_count"] > 15
    assert len(saved(deployment)) == 1
    for log, most in (("~log#", 10), ("recall#", 6), ("usage#", 1)):
        assert 0 < sum(key.sk.startswith(log) for key in stored_keys(deployment)) <= most


@pytest.mark.parametrize("damage", [lambda data: data[:-50], lambda data: data[:999] + b"x" * 99 + data[1098:], None])
def test_a_damaged_or_missing_snapshot_is_passed_over_and_replaced(deployment, alice, damage):
    fill(alice, 4)
    (key,) = saved(deployment)
    deployment.blobs.put(key, damage(deployment.blobs.get(key))) if damage else deployment.blobs.delete_prefix(key)
    assert cold(deployment, recall) == (recall(alice), True)
    assert cold(deployment, recall) == (recall(alice), False)
    assert cold(deployment, recall, RECITE_EMBEDDER="none")[1]


def test_a_peers_snapshot_holds_no_text_and_goes_with_an_erasure(deployment, alice):
    sam = Peer(alice, "sam")
    sam.say("I work at Acme.", "My dog is called Pip.", at="2024-01-01")
    sam.say("I now work at Globex.", {"role": "assistant", "content": "You work at Acme."}, session="later")

    def ask(client):
        return ok(client.post(f"{W}/peers/sam/ask", json={"query": "Where do I work?"}))

    assert cold(deployment, ask) == (ask(alice), False)
    (key,) = saved(deployment)
    assert b"globex" not in deployment.blobs.get(key).lower()
    sam.wait(ok(alice.delete(f"{W}/sessions/{sam.session('later')}"), 202))
    assert key not in saved(deployment)
    assert cold(deployment, ask) == (ask(alice), False)
    sam.wait(ok(alice.delete(f"{W}/peers/sam"), 202))
    assert saved(deployment) == []


def test_a_full_namespace_refuses_growth_but_not_changes(deployment):
    client = deployment.instance(RECITE_MAX_ITEMS="2").client("alice-key")
    first, _ = fill(client, 2)
    assert "full" in ok(client.post("/mem/notes", json={"content": "One more"}), 413)["error"]
    ok(client.patch(f"/mem/notes/{first}", json={"importance": 9}))
    ok(client.delete(f"/mem/notes/{first}"))
    ok(client.post("/mem/notes", json={"content": "One more"}), 201)
    assert Peer(client).say("One.", "Two.", "Three.", status="failed")["error"]["code"] == "too_large"
