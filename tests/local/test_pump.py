"""The queue's side of a job: the real worker handler, with a stand-in for the job itself."""

import logging
import queue
import threading

import boto3
import pytest

from recite.domain.errors import Unavailable
from recite.services.runtime import Runtime
from recite.services.settings import Settings
from recite.services.worker import wakeups
from recite.store.queue import SqsQueue, Wakeup
from recite_local import invocation
from recite_local.delivery import Message, deliver
from recite_local.memory_queue import MemoryQueue
from recite_local.provision import provision_queues
from recite_local.pump import pumping
from recite_local.sqs_inbox import SqsInbox
from recite_local.template import Template, load

pytestmark = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


def wakeup(job):
    """A job's first letter is its group."""
    return Wakeup("acme", job, job[0])


@pytest.fixture
def jobs(monkeypatch):
    class Jobs:
        def __init__(self):
            self.failures, self.done = {}, queue.Queue()

        def run(self, runtime, account, job):
            if self.failures.get(job):
                self.failures[job] -= 1
                raise ValueError("quokka")
            self.done.put(job)

        def next(self, count):
            return [self.done.get(timeout=20) for _ in range(count)]

    jobs = Jobs()
    monkeypatch.setattr(wakeups, "run_job", jobs.run)
    return jobs


def test_a_failure_stops_only_its_group_and_logs_no_text(deployment, jobs, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("recite"), "propagate", True)
    jobs.failures["a2"] = 1
    deployment.wakeups += map(wakeup, ["a1", "a2", "b1", "a3", "b2"])
    assert deployment.drain() == [wakeup("a2"), wakeup("a3")]
    assert jobs.next(3) == ["a1", "b1", "b2"]
    assert deployment.drain() == []
    assert jobs.next(2) == ["a2", "a3"]
    logs = "".join(repr(vars(record)) for record in caplog.records)
    assert "ValueError" in logs and "quokka" not in logs


def test_a_failing_message_comes_back_later_each_time(deployment, jobs):
    for receives in (1, 2, 3, 10):
        malformed = [Message("not a wakeup", "a", receives)]
        assert deliver(deployment.default.runtime, malformed) == malformed
    assert deployment.queue.delays == [2, 4, 8, 300]


def test_no_job_starts_when_the_invocation_is_nearly_over(deployment, jobs, monkeypatch):
    monkeypatch.setattr(invocation.LambdaContext, "get_remaining_time_in_millis", lambda _: 5000)
    deployment.wakeups.append(wakeup("a1"))
    assert deployment.drain() == [wakeup("a1")] and jobs.done.empty()


@pytest.mark.parametrize("kind", ["memory", "sqs"])
def test_the_pump_retries_in_order_and_gives_up_on_a_message_that_never_works(table, jobs, monkeypatch, request, kind):
    monkeypatch.setattr(wakeups, "MAX_PAUSE_SECONDS", 0)
    if kind == "sqs":
        request.getfixturevalue("aws")
        url = provision_queues("pump")["RECITE_QUEUE"]
        outbox, inbox = SqsQueue(url), SqsInbox(url)
    else:
        outbox = inbox = MemoryQueue()
    jobs.failures = {"a1": 2, "b1": 99}
    for job in ["b1", "a1", "a2", "a2"]:
        outbox.send(wakeup(job))
    with pumping(Runtime(Settings.from_env({}), table, outbox), inbox, workers=1):
        assert jobs.next(3) == ["a1", "a2", "a2"]
        outbox.send(wakeup("b2"))
        assert jobs.next(1) == ["b2"]
    assert jobs.failures["b1"] == 99 - load().consumer.most_receives


def test_a_slow_job_holds_up_only_its_own_group(table, jobs, monkeypatch):
    release, inbox = threading.Event(), MemoryQueue()

    def run(runtime, account, job):
        assert job != "a1" or release.wait(20)
        jobs.run(runtime, account, job)

    monkeypatch.setattr(wakeups, "run_job", run)
    with pumping(Runtime(Settings.from_env({}), table, inbox), inbox):
        for job in ["a1", "a2", "b1"]:
            inbox.send(wakeup(job))
        assert jobs.next(1) == ["b1"]
        release.set()
        assert jobs.next(2) == ["a1", "a2"]


def test_the_pump_keeps_the_templates_schedule(table, monkeypatch):
    assert load().schedules == {"SweepFunction": 300}
    swept, inbox = threading.Semaphore(0), MemoryQueue()
    monkeypatch.setattr(Template, "schedules", {"SweepFunction": 0.01})
    monkeypatch.setattr("recite_functions.workers.sweep.sweep", lambda runtime: swept.release())
    with pumping(Runtime(Settings.from_env({}), table, inbox), inbox):
        assert swept.acquire(timeout=20) and swept.acquire(timeout=20)


def test_a_queue_that_cannot_be_reached_is_unavailable(table, aws):
    url = provision_queues("gone")["RECITE_QUEUE"]
    boto3.client("sqs").delete_queue(QueueUrl=url)
    with pytest.raises(Unavailable):
        SqsQueue(url).send(wakeup("a1"))
