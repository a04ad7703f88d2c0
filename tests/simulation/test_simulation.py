import pytest

from tests.harness import Deployment
from tests.services.calls import race
from tests.services.notes.calls import create_pool, listed, ok, write
from tests.simulation import agents, episode
from tests.simulation.agents import Shelf
from tests.simulation.cloud import CHANCES, DynamoClient, Throttle
from tests.simulation.episode import WEIGHTS, run_episode
from tests.simulation.world import ACCOUNTS, AGENTS, Time, simulated


def test_every_promise_holds_under_every_fault(monkeypatch):
    # So short an episode would miss what is rare, and any change to the table's calls deals the seed's faults anew.
    for fault in ("corrupt snapshot", "missing snapshot", "short query page", "queue outage", "blob outage"):
        monkeypatch.setitem(CHANCES, fault, 0.2)
    for fault in ("outage", "outage after a commit", "crash after a commit"):
        monkeypatch.setitem(CHANCES, fault, 2.5 * CHANCES[fault])
    monkeypatch.setattr(episode, "HARSHNESS", [1])
    for kind, weight in WEIGHTS.items():
        monkeypatch.setitem(WEIGHTS, kind, max(weight, 0.5))
    counts = run_episode(seed=1, operations=150)
    assert [fault for fault in CHANCES if not counts[fault]] == []
    assert counts["requests unanswered"] < counts["requests"] / 4


def test_a_batch_that_is_too_much_for_its_partition_is_stored_whole(monkeypatch):
    monkeypatch.setattr(agents, "CHANCES", dict.fromkeys(agents.CHANCES, 1))
    with simulated(seed=1) as world:
        shelf = Shelf(world, ACCOUNTS[0], AGENTS[0], {}, pooled=False)
        world.run(shelf.add_batch)
        world.run(shelf.audit)
    assert len(shelf.ids) == 100
    assert world.faults.counts["partition throttled"]
    assert not world.faults.counts["requests unanswered"]


def test_a_partition_takes_a_thousand_units_a_second():
    throttle = Throttle(time := Time())
    assert [throttle.admits({"hot": 500}) for _ in range(3)] == [True, True, False]
    assert not throttle.admits({"hot": 1, "cold": 1000})
    assert throttle.admits({"cold": 1000})
    time.sleep(0.5)
    assert [throttle.admits({"hot": 500}) for _ in range(2)] == [True, False]


def test_the_model_notices_a_table_that_forgets_its_tokens(monkeypatch):
    transact = DynamoClient.transact_write_items

    def without_token(self, TransactItems, ClientRequestToken):
        return transact(self, TransactItems)

    monkeypatch.setattr(DynamoClient, "transact_write_items", without_token)
    # Only a lost reply shows the fault. With many, no particular seed is needed.
    monkeypatch.setitem(CHANCES, "timeout after a commit", 0.4)
    with pytest.raises(AssertionError, match=r"No order of requests|twice"):
        run_episode(seed=1, operations=400)


def test_sixteen_writers_on_one_pool_all_succeed(table):
    deployment = Deployment(table)
    instances = [
        deployment.instance(RECITE_EMBEDDER="none", RECITE_READER="none", RECITE_RATE_LIMIT="0") for _ in range(8)
    ]
    clients = [instance.client(key) for instance in instances for key in ("alice-key", "bob-key")]
    create_pool(clients[0], "team")
    written = race(16, lambda n: write(clients[n], f"Writer {n} was here", "team"))
    assert len(set(written)) == ok(clients[0].get("/mem/pools/team"))["note_count"] == 16
    assert all(sorted(listed(client, "team")) == sorted(written) for client in clients[::2])
