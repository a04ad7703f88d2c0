from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.services.notes.calls import (
    history,
    ids,
    link,
    links,
    listed,
    ok,
    put,
    read,
    recall,
    stats,
    to,
    write,
    write_all,
)


@pytest.fixture
def clients(deployment):
    """Alice, on four instances that share nothing but the table."""
    return [deployment.instance().client("alice-key") for _ in range(4)]


def race(clients, count, request):
    start = Barrier(count)

    def run(n):
        start.wait()
        return request(clients[n % len(clients)], n)

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(run, range(count)))


@pytest.mark.on_stack
def test_sixteen_writers_on_one_key_give_gap_free_versions_and_a_chained_history(clients):
    written = race(clients, 16, lambda client, n: put(client, "goal", f"writer {n}"))
    values = {each["version"]: each["value"] for each in written}
    assert sorted(values) == list(range(1, 17))
    chain = [(each["version"], each["old_value"], each["new_value"]) for each in history(clients[0], "goal", limit=100)]
    assert chain == [(version, values[version - 1], values[version]) for version in range(16, 1, -1)]
    assert ok(clients[0].get("/mem/core/goal"))["value"] == values[16]


def test_one_of_several_racing_claims_wins(clients):
    note = write(clients[0], "draft")
    for request, expected in [
        (lambda c, n: c.put("/mem/core/lock", json={"value": str(n)}, headers={"If-Match": "0"}), [200, 412]),
        (lambda c, n: c.patch(f"/mem/notes/{note}", json={"content": str(n)}, headers={"If-Match": "1"}), [200, 412]),
        (lambda c, n: c.post("/mem/pools", json={"name": "team"}), [201, 409]),
        (lambda c, n: c.delete(f"/mem/notes/{note}"), [200, 404]),
    ]:
        assert sorted(each.status_code for each in race(clients, 4, request)) == expected[:1] + expected[1:] * 3


def test_racing_duplicates_give_one_id_and_other_notes_their_own(clients):
    (same,) = set(race(clients, 8, lambda client, n: write(client, "The same note")))
    others = race(clients, 8, lambda client, n: write(client, f"Note {n}"))
    assert sorted(listed(clients[0])) == sorted({same, *others})
    assert len(set(race(clients, 4, lambda client, n: link(client, same, others[0])["id"]))) == 1
    assert stats(clients[0]).items() >= {"notes": 9, "links": 1}.items()


def test_a_link_that_races_a_delete_never_dangles(clients):
    target, *sources = write_all(clients[0], *"abcd")

    def request(client, n):
        if n == 3:
            return client.delete(f"/mem/notes/{target}")
        return client.post(f"/mem/notes/{sources[n]}/link", json=to(target))

    assert {each.status_code for each in race(clients, 4, request)} <= {200, 201, 404}
    assert [links(clients[0], source) for source in sources] == [[], [], []]
    assert stats(clients[0])["links"] == 0


def test_racing_recalls_are_all_counted(clients):
    note = write(clients[0], "The canary runs first")
    race(clients, 8, lambda client, n: recall(client, "canary", touch=True))
    assert read(clients[0], note)["recall_count"] == 8


def test_a_change_through_one_instance_shows_at_once_in_anothers_recall(clients):
    writer, reader = clients[:2]
    assert recall(reader, "canary") == []
    note = write(writer, "The canary runs first")
    assert ids(recall(reader, "canary")) == [note]
    ok(writer.patch(f"/mem/notes/{note}", json={"content": "Kafka holds the orders"}))
    assert recall(reader, "canary") == []
    assert ids(recall(reader, "Kafka")) == [note]
    ok(writer.delete(f"/mem/notes/{note}"))
    assert recall(reader, "Kafka") == []
