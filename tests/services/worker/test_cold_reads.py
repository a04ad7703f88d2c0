"""What an instance reads and holds when a view is not in its cache."""

import io
import random
from dataclasses import replace

import numpy as np
import pytest

from recite.services.runtime import Runtime
from recite.store import replica, snapshots
from recite.store.budget import Budget
from recite.store.note_items import NOTE
from tests.harness import Instance
from tests.services.notes.calls import ok

KEYWORDS = {"RECITE_EMBEDDER": "none"}
on_sqlite = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


class Counted:
    """A table that counts the notes that were read, by get and by query."""

    def __init__(self, table):
        self.table, self.got, self.queried = table, 0, 0

    def __getattr__(self, name):
        return getattr(self.table, name)

    def batch_get(self, keys):
        self.got += sum(key.sk.startswith(NOTE) for key in keys)
        return self.table.batch_get(keys)

    def query(self, *bounds, **options):
        page = self.table.query(*bounds, **options)
        self.queried += sum(row["sk"]["S"].startswith(NOTE) for row in page.rows)
        return page


@pytest.fixture
def writer(deployment):
    return deployment.instance(**KEYWORDS).client("alice-key")


def add(client, count):
    notes = [{"content": f"Step {random.getrandbits(40)} of the deploy"} for _ in range(count)]
    return ok(client.post("/mem/notes/batch", json={"notes": notes}), 201)["ids"]


def recall(client, **params):
    return client.get("/mem/recall", params={"q": "deploy", "touch": "false", "wr": 0, "limit": 100} | params)


def saved(deployment):
    return [key for key in deployment.blobs.under("") if "/snapshots/" in key]


def within(deployment, room, cache=10**9):
    usual = deployment.instance(**KEYWORDS).runtime
    settings = replace(usual.settings, budget=Budget(cache, room))
    return Runtime(settings, usual.table, usual.queue, usual.clock, usual.blobs)


def client_of(runtime):
    return Instance(runtime, lambda _: None).client("alice-key")


def test_the_tail_is_read_by_query_and_no_older_note_with_it(deployment, writer, monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_ROWS", 40)
    second = deployment.instance(**KEYWORDS).client("alice-key")
    # Each keeps the rest of its block of ids, so older notes come to lie between their new ones.
    for client in (writer, second):
        add(client, 16)
    older = add(deployment.instance(**KEYWORDS).client("alice-key"), 10)
    assert saved(deployment)
    newer = add(writer, 10) + add(second, 10)
    ok(writer.delete(f"/mem/notes/{newer[4]}"))
    ok(writer.patch(f"/mem/notes/{older[5]}", json={"content": "The deploy is quick"}))

    table = Counted(deployment.table)
    cold = deployment.instance(table, **KEYWORDS).client("alice-key")
    ok(cold.get(f"/mem/notes/{older[0]}"))
    assert (table.queried, table.got) == (19, 2)
    assert ok(recall(cold)) == ok(recall(writer))


@on_sqlite
def test_notes_are_saved_often_but_never_before_erasure_would_look_for_a_snapshot(deployment, writer):
    for count in (100, 100, snapshots.MIN_ROWS - 201):
        add(writer, count)
    assert not saved(deployment)
    add(writer, 1)
    (first,) = saved(deployment)
    add(writer, snapshots.CHEAP_MIN_ROWS - 1)
    assert saved(deployment) == [first]
    add(writer, 1)
    (second,) = saved(deployment)
    assert second != first

    data = deployment.blobs.get(second)
    with np.load(io.BytesIO(data)) as arrays:
        assert len(data) < sum(array.nbytes for array in arrays.values()) / 2
    ok(writer.delete("/mem/agent", params={"confirm": "alice"}), 202)
    assert not saved(deployment)


@pytest.mark.parametrize("has_snapshot", [True, False])
@on_sqlite
def test_a_view_that_cannot_fit_is_refused_before_it_is_loaded(deployment, writer, monkeypatch, has_snapshot):
    monkeypatch.setattr(snapshots, "MIN_ROWS", 10 if has_snapshot else 100)
    monkeypatch.setattr(replica, "ROWS_A_WEIGHING", 5)
    add(writer, 30)
    assert bool(saved(deployment)) == has_snapshot
    assert ok(recall(client_of(within(deployment, 100_000))))["count"] == 30

    monkeypatch.setattr(deployment.blobs, "get", lambda key: pytest.fail("The snapshot was read."))
    assert "larger MemorySize" in ok(recall(client_of(within(deployment, 10_000))), 500)["error"]


@on_sqlite
def test_a_view_stops_growing_while_it_can_still_be_loaded(deployment, monkeypatch):
    monkeypatch.setattr(replica, "ROWS_A_WEIGHING", 1)
    small = client_of(within(deployment, 23_000))
    replies = [small.post("/mem/notes", json={"content": f"Deploy {number}"}) for number in range(40)]
    assert "larger MemorySize" in ok(replies[-1], 413)["error"]
    cold = client_of(within(deployment, 23_000))
    ok(cold.delete(f"/mem/notes/{ok(replies[0], 201)['id']}"))


@on_sqlite
def test_cached_views_make_way_for_a_load_but_those_of_the_same_request_do_not(deployment, writer, monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_ROWS", 1)
    for pool in ("one", "two"):
        ok(writer.post("/mem/pools", json={"name": pool}), 201)
        ok(writer.post(f"/mem/pools/{pool}/notes", json={"content": "The deploy is slow"}), 201)
    loads, get = [], deployment.blobs.get
    monkeypatch.setattr(deployment.blobs, "get", lambda key: loads.append(key) or get(key))

    def loads_within(room):
        loads.clear()
        client = client_of(within(deployment, room))
        for pool in ("one", "two", "one"):
            ok(client.get(f"/mem/pools/{pool}/recall", params={"q": "deploy", "touch": "false"}))
        return len(loads)

    assert (loads_within(200_000), loads_within(20_000)) == (2, 3)
    assert recall(client_of(within(deployment, 20_000)), pools="one,two").status_code == 500
