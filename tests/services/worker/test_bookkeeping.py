"""A write has one pointer, and a brief one is not recorded as running. Neither may lose track of it."""

import uuid
from contextlib import suppress

import pytest

from recite.domain.errors import Unavailable
from recite.services.jobs.states import MAX_ATTEMPTS
from recite.services.messages.accept import BRIEF_CHARACTERS
from recite.services.worker import runner
from recite.services.worker.wakeups import LEASE_SECONDS
from recite.store.job_items import JobItem, JobPointer, busy_key, job_key
from tests.services.calls import Peer, W, queue
from tests.services.notes.calls import ok
from tests.services.worker.test_crashes import Killed
from tests.stored import stored_rows

pytestmark = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


@pytest.fixture
def sam(deployment):
    return Peer(deployment.instance(RECITE_EMBEDDER="none", RECITE_READER="none").client("alice-key"))


def pointers(deployment):
    return [row["sk"]["S"] for row in stored_rows(deployment) if "job_id" in row]


def raising(error):
    def work(*_):
        raise error

    return work


def test_a_waiting_write_has_one_pointer_by_which_its_account_and_its_peer_alone_find_it(deployment, sam):
    with deployment.held():
        receipt = sam.send("I work at Acme.")
        assert uuid.UUID(receipt["event_id"]).version == 4
        assert len(pointers(deployment)) == 1
        assert queue(sam.client) == {"queued": 1}
        assert [each["event_id"] for each in ok(sam.client.post(f"{W}/events/list", json={}))["items"]] == [
            receipt["event_id"]
        ]
    sam.wait(receipt)
    assert (pointers(deployment), queue(sam.client)) == ([], {"succeeded": 1})


def test_a_write_that_an_earlier_release_queued_again_leaves_no_pointer(deployment, sam):
    with deployment.held():
        receipt = sam.send("I work at Acme.")
        job = JobItem.find(deployment.table, job_key("default", receipt["event_id"]))
        job.pending_only = None
        (pointer,) = (row for row in stored_rows(deployment) if "job_id" in row)
        busy = JobPointer.of(pointer)
        busy.pk, busy.sk = busy_key(job.account, job.target, job.id)
        deployment.table.transact([job.put_if_unchanged(), busy.put()])
        assert queue(sam.client) == {"queued": 1}
    sam.wait(receipt)
    assert pointers(deployment) == []


@pytest.mark.parametrize(
    ("length", "waited", "status"),
    [(BRIEF_CHARACTERS, 0, "queued"), (BRIEF_CHARACTERS + 1, 0, "running"), (1, 31, "running")],
)
def test_only_a_brief_write_that_is_taken_at_once_skips_running(deployment, sam, monkeypatch, length, waited, status):
    monkeypatch.setitem(runner.WORK, "messages", raising(Killed))
    with deployment.held():
        receipt = sam.send("a" * length)
        deployment.clock.advance(seconds=waited)
        with pytest.raises(Killed):
            deployment.drain()
        assert sam.event(receipt)["status"] == status


@pytest.mark.parametrize(
    ("error", "pause", "deliveries", "code"),
    [(Killed, LEASE_SECONDS, MAX_ATTEMPTS + 2, "gave_up"), (Unavailable("Busy."), 0, MAX_ATTEMPTS, "unavailable")],
)
def test_a_brief_write_that_never_ends_is_given_up_and_counted_once(
    deployment, sam, monkeypatch, error, pause, deliveries, code
):
    counted = []
    monkeypatch.setitem(runner.WORK, "messages", raising(error))
    monkeypatch.setattr(runner, "log_failed_job", lambda *fields: counted.append(fields))
    with deployment.held():
        receipt = sam.send("I work at Acme.")
        (wakeup,) = deployment.wakeups
        for _ in range(deliveries):
            assert not counted
            with suppress(Killed):
                deployment.drain()
            deployment.clock.advance(seconds=pause)
        deployment.wakeups.append(wakeup)
        deployment.drain()
    assert sam.wait(receipt, "failed")["error"]["code"] == code
    assert counted == [(receipt["event_id"], "messages", code)]
