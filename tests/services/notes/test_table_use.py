"""What requests cost in round trips, and what they leave behind when the table fails."""

from itertools import count

import pytest

from recite.domain.errors import Unavailable
from recite.store.log import INDEXED
from recite.store.note_items import agent_notes, pool_notes
from recite.store.table import LAST
from tests.services.notes.calls import (
    create_pool,
    link,
    links,
    listed,
    ok,
    recall,
    refused,
    stats,
    to,
    write,
    write_all,
)


class WatchedTable:
    """Records each call, and fails every transaction after the first `allowed`."""

    def __init__(self, table, allowed=float("inf")):
        self.table = table
        self.calls = []
        self.allowed = allowed

    def __getattr__(self, name):
        def call(*args, **kwargs):
            self.calls.append(name)
            if name == "transact" and self.calls.count(name) > self.allowed:
                raise Unavailable("The table is unavailable.")
            return getattr(self.table, name)(*args, **kwargs)

        return call


def test_a_warm_recall_makes_at_most_four_round_trips_whatever_the_number_of_notes(deployment, alice):
    table = WatchedTable(deployment.table)
    client = deployment.instance(table=table).client("alice-key")
    for size in [2, 40]:
        link(alice, *write_all(alice, *(f"Kafka topic {n} of {size}" for n in range(size)))[:2])
        recall(client, "Kafka", touch=True)
        for q in ["Kafka", "topic"]:
            table.calls.clear()
            assert len(recall(client, q, touch=True)) == min(size, 20)
            assert 1 <= len(table.calls) <= 4, table.calls


def seen(client):
    """How many notes and links each kind of read shows."""
    notes, counted = listed(client, limit=200), stats(client)
    assert len(notes) == len(recall(client, "Kafka", limit=100)) == counted["notes"]
    ends = sum(len(links(client, note)) for note in notes) if counted["notes"] < 100 else 0
    assert ends == 2 * counted["links"]
    return counted["notes"], counted["links"]


def many_links(client):
    kinds = ["supports", "contradicts", "caused_by", "related_to", "part_of", "supersedes"]
    return [to(note, kind) for note in write_all(client, *(f"Kafka {n}" for n in range(25))) for kind in kinds]


def add_batch(client):
    return "POST", "/mem/notes/batch", {"notes": [{"content": f"Kafka {n}"} for n in range(100)]}


def add_hub(client):
    return "POST", "/mem/notes", {"content": "Kafka hub", "links": many_links(client)}


def delete_hub(client):
    return "DELETE", f"/mem/notes/{write(client, 'Kafka hub', links=many_links(client))}", None


def outcomes(deployment, prepare):
    """What is left by a request whose table fails at its first transaction, then at its second, until it succeeds."""
    for allowed in count():
        env = {"MEM_API_KEYS": f"key:agent{allowed}", "RECITE_EMBEDDER": "none"}
        healthy, table = deployment.instance(**env).client("key"), WatchedTable(deployment.table, allowed)
        method, path, body = prepare(healthy)
        failing = deployment.instance(table=table, **env).client("key")
        response = failing.request(method, path, json=body)
        left = seen(healthy)
        table.allowed = float("inf")
        assert stats(failing) == stats(healthy)
        assert listed(failing) == listed(healthy)
        if not response.is_success:
            refused(response, 503)
        yield left
        if response.is_success:
            return


# moto copies its table for each action of a transaction, so DynamoDB gets only the shorter test below.
@pytest.mark.parametrize("table", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("prepare", "before", "after"),
    [(add_batch, (0, 0), (100, 0)), (add_hub, (25, 0), (26, 150)), (delete_hub, (26, 150), (25, 0))],
)
def test_a_large_write_is_whole_or_absent_wherever_the_table_fails(deployment, prepare, before, after):
    left = list(outcomes(deployment, prepare))
    assert (left[0], left[-1]) == (before, after)
    assert set(left) == {before, after}


@pytest.mark.parametrize("table", ["dynamodb"], indirect=True)
def test_a_batch_cut_short_after_its_commit_is_finished_by_the_next_reader(deployment):
    assert next(left for left in outcomes(deployment, add_batch) if left != (0, 0)) == (100, 0)


def test_a_pool_deletion_that_is_cut_short_can_be_repeated_and_leaves_nothing(deployment, alice):
    for allowed in count():
        partition = pool_notes("default", create_pool(alice, "team")["id"]).pk
        write(alice, "The canary runs first", pool="team")
        assert deployment.table.query(partition, "\x01", LAST).rows
        failing = deployment.instance(table=WatchedTable(deployment.table, allowed)).client("alice-key")
        response = failing.delete("/mem/pools/team")
        if not response.is_success:
            refused(response, 503)
            assert ok(alice.get("/mem/pools/team"))["note_count"] == len(listed(alice, "team"))
            ok(alice.delete("/mem/pools/team"))
        assert deployment.table.query(partition, "\x01", LAST).rows == []
        if response.is_success:
            break


class LaggingTable(WatchedTable):
    """Its queries show the indexed rows as they were when it was made, as one that overlaps a transaction may."""

    def __init__(self, table, pk):
        super().__init__(table)
        self.before = table.query(pk, INDEXED, INDEXED + LAST)

    def query(self, pk, low, high, **options):
        return self.before if low == INDEXED else self.table.query(pk, low, high, **options)


@pytest.mark.parametrize("last", ["write", "delete"])
def test_a_cold_instance_that_reads_the_head_before_its_rows_misses_nothing(deployment, alice, last):
    first, second = write_all(alice, "Kafka one", "Kafka two")
    table = LaggingTable(deployment.table, agent_notes("default", "alice").pk)
    if last == "write":
        expected = {first, second, write(alice, "Kafka three")}
    else:
        ok(alice.delete(f"/mem/notes/{second}"))
        expected = {first}
    assert {note["id"] for note in recall(deployment.instance(table=table).client("alice-key"), "Kafka")} == expected
