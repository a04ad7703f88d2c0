"""What an operator sees of a failed job, and how long a dead worker holds up its peer."""

import json
import logging
import threading
from itertools import count

import pytest

from recite.domain.errors import Misconfigured, Unavailable
from recite.services.jobs.states import MAX_ATTEMPTS
from recite.services.telemetry import logger
from recite.services.worker import runner, wakeups
from recite_local.delivery import Message, deliver
from tests.services.calls import Peer, W, ok, queue

SAID = "I live in Quokkaville."
on_sqlite = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


@on_sqlite
@pytest.mark.parametrize(
    ("error", "code"), [(Misconfigured, "misconfigured"), (Unavailable, "unavailable"), (KeyError, "internal_error")]
)
def test_a_failed_job_is_counted_and_logged_once_without_its_text(deployment, sam, error, code, monkeypatch, capsys):
    def fail(runtime, job):
        raise error(SAID)

    lines = []
    handler = logging.Handler()
    handler.emit = lambda record: lines.append(logger.registered_formatter.format(record))
    monkeypatch.setattr(logger._logger, "handlers", [*logger._logger.handlers, handler])
    # The `recite` command sets this, and other tests run it in this process.
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    sam.learn("I am vegetarian.")
    monkeypatch.setitem(runner.WORK, "messages", fail)
    with deployment.held():
        receipt = sam.send(SAID)
        deployment.wakeups *= 2
        for _ in range(MAX_ATTEMPTS):
            deployment.drain()
    assert sam.event(receipt)["status"] == "failed"

    printed = capsys.readouterr().out
    (metric,) = (json.loads(each) for each in printed.splitlines() if "FailedJobs" in each)
    assert (metric["FailedJobs"], metric["service"]) == ([1], "recite")
    (line,) = (each for each in map(json.loads, lines) if each["message"] == "job_failed")
    assert line.items() >= {"level": "ERROR", "job_id": receipt["event_id"], "kind": "messages", "code": code}.items()
    assert "Quokkaville" not in printed + "".join(lines)


@on_sqlite
def test_a_write_that_an_erasure_overtakes_raises_no_alarm(deployment, alice, sam, monkeypatch, capsys):
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    with deployment.held():
        receipt = sam.send(SAID)
        ok(alice.delete(f"{W}/peers/{sam.id}"), 202)
        deployment.wakeups.reverse()
    assert sam.wait(receipt, "failed")["error"]["code"] == "erased"
    printed = capsys.readouterr().out
    assert "Wakeups" in printed
    assert "FailedJobs" not in printed


@on_sqlite
def test_a_long_batch_renews_a_short_lease_until_it_ends(deployment, sam, monkeypatch):
    calls, renewed = [], threading.Event()

    def postpone(receipt, seconds):
        calls.append((receipt, seconds))
        if len(calls) == 1:
            raise Unavailable("One renewal is lost.")
        if len(calls) == 4:
            renewed.set()

    def slow(runtime, job):
        assert renewed.wait(60)
        raise Unavailable("The model is out of reach.")

    monkeypatch.setattr(wakeups, "FIRST_RENEWAL_SECONDS", 0.001)
    monkeypatch.setattr(wakeups, "RENEWAL_SECONDS", 0.001)
    monkeypatch.setattr(deployment.queue, "postpone", postpone)
    monkeypatch.setitem(runner.WORK, "messages", slow)
    with deployment.held():
        sam.send(SAID)
        sam.send("I am vegetarian.")
    batch = [Message(each.to_json(), each.group) for each in deployment.wakeups]
    assert deliver(deployment.default.runtime, batch) == batch

    assert calls[:4] == [(message.receipt, 60) for message in batch] * 2
    assert calls[-2:] == [(message.receipt, 2) for message in batch]
    assert "lease" not in [thread.name for thread in threading.enumerate()]


class Overtaken:
    """A table whose worker stalls before its nth transaction, while its lease lapses and a rival does the job."""

    def __init__(self, table, nth, rival):
        self._table, self.left, self._rival = table, nth, rival

    def __getattr__(self, name):
        return getattr(self._table, name)

    def transact(self, actions):
        self.left -= 1
        if self.left == 0:
            self._rival()
        self._table.transact(actions)


def test_a_second_worker_on_a_job_doubles_nothing(deployment, alice):
    for nth in count(1):
        sam = Peer(alice)
        with deployment.held():
            receipt = sam.send(SAID)
        (wakeup,) = deployment.wakeups

        def rival(wakeup=wakeup):
            assert deliver(deployment.instance().runtime, [Message(wakeup.to_json(), wakeup.group)]) == []

        stalling = Overtaken(deployment.table, nth, rival)
        assert deployment.drain(deployment.instance(stalling)) == []
        assert sam.event(receipt)["status"] == "succeeded"
        assert [len(claim["citations"]) for claim in sam.claims()] == [1]
        assert queue(alice) == {"succeeded": nth}
        if stalling.left > 0:
            assert nth > 1, "the worker was never overtaken"
            return
