import pytest

from tests.harness import Deployment
from tests.services.calls import race
from tests.services.notes.calls import create_pool, listed, ok, write
from tests.simulation.cloud import CHANCES, DynamoClient
from tests.simulation.episode import run_episode


def test_every_promise_holds_under_every_fault(monkeypatch):
    # So short an episode reads few snapshots, and any change to the table's calls deals the seed's faults anew.
    monkeypatch.setitem(CHANCES, "corrupt snapshot", 0.4)
    monkeypatch.setitem(CHANCES, "missing snapshot", 0.25)
    counts = run_episode(seed=1, operations=400)
    assert [fault for fault in CHANCES if not counts[fault]] == []
    assert counts["requests unanswered"] < counts["requests"] / 4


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
