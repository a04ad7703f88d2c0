"""Several instances over one faulty table, with seeded chance and simulated time."""

import json
import logging
import random
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from unittest.mock import patch
from urllib.parse import urlencode

from recite.domain.access import ALL_SCOPES
from recite.domain.errors import Unavailable
from recite.services.jobs.sweep import OVERDUE_MS
from recite.store.account_items import ACCOUNTS as ACCOUNT_LIST
from recite.store.account_items import AccountItem
from recite.store.batches import MAX_UNITS
from recite.store.dynamo import DynamoTable
from recite.store.job_items import JobItem
from recite.store.keys import account_partition
from recite_local.delivery import Message, deliver
from recite_local.gateway import Gateway
from recite_local.invocation import handler_of, invoke
from recite_local.payload import Request
from recite_local.template import load
from tests.harness import ADMIN_KEY, Deployment
from tests.services.calls import W
from tests.simulation.cloud import Bucket, Crash, DynamoClient, Faults, Queue
from tests.simulation.model import Model
from tests.simulation.stand_ins import Embedder, Reader

ACCOUNTS = ("quartz", "zircon")
AGENTS = ("ann", "bo")
PEERS = ("sunny", "ozzy")
INSTANCES = 3
MAX_INTERLEAVED = 4
MAX_ROUNDS = 200
UNANSWERED = 0


class Time:
    """Stands in for the `time` module, and for the deployment's clock."""

    def __init__(self):
        self.slept, self.ms = 0.0, 1_700_000_000_000

    def sleep(self, seconds):
        self.slept += seconds

    def monotonic(self):
        return self.slept

    def __call__(self):
        self.ms += 1
        return self.ms


class World:
    def __init__(self, seed, thread):
        self.random, self.time, self.model = random.Random(seed), Time(), Model()
        self.faults = Faults(self.random, self.time, self._interleave)
        self.dynamo, self.queue = DynamoClient(self.faults), Queue(self.faults)
        self.deployment = Deployment(DynamoTable("table", self.dynamo))
        self.deployment.blobs, self.deployment.queue = Bucket(self.faults), self.queue
        self.deployment.clock = self.time
        self.trace = deque(maxlen=40)
        self.rival = None
        """Runs another operation and returns its steps. While it is None, nothing is interleaved."""
        self.refused = False
        """Whether the last request got a 503 with no write of its own in doubt. If so, it must have added nothing."""
        self.era = 0
        """How many times the clock has leapt."""
        self._failure = None
        self._thread, self._rivals = thread, []
        self._idle, self._keys = [], {}

    def log(self, event, stack=(), **line):
        self.trace.append((event, line, stack[-3:]))

    def open_accounts(self):
        for account in ACCOUNTS:
            for agent in AGENTS:
                self._issue(account, agent, agent=agent)
            for peer in PEERS:
                self._issue(account, peer, agent=AGENTS[0], peer_id=peer)

    def open_copy(self, original):
        """A new account, which may hold the text of `original`."""
        account = f"{original}-{self.random.getrandbits(48)}"
        self._issue(account, AGENTS[0], agent=AGENTS[0])
        return account

    def administer(self, account, *request):
        self._keys[account, "admin"] = ADMIN_KEY
        return self.insist(account, "admin", *request)[1]

    def _issue(self, account, holder, **key):
        body = {"account": account, "scopes": list(ALL_SCOPES), **key}
        self._keys[account, holder] = self.administer(account, "POST", "/admin/keys", body)["secret"]

    def run(self, operation, rival=None):
        self.rival, self._rivals = rival, []
        steps = operation()
        self.rival = None
        if self._failure:
            raise self._failure
        self.model.record(steps, [step for each in self._rivals for step in each])

    def _interleave(self):
        if self.rival and len(self._rivals) < MAX_INTERLEAVED and self.faults.strikes("interleaving"):
            rival, self.rival = self.rival, None
            # Each thread has one event loop, and this one's is busy. Only one of the two threads ever runs.
            self._rivals.append(self._thread.submit(self._caught, rival).result())
            self.rival = rival

    def _caught(self, rival):
        """A failed check must reach the episode, and not the handler that happens to be waiting."""
        try:
            return rival()
        except Exception as error:
            self._failure = error
            return []

    @contextmanager
    def instance(self):
        """An instance serves one invocation at a time, and one that crashes is replaced by a cold one."""
        if len(self._idle) < INSTANCES - 1 or self.random.random() < 0.01:
            instance = self.deployment.instance(RECITE_EMBEDDER="none", RECITE_READER="none", RECITE_RATE_LIMIT="0")
            instance.runtime.embedder, instance.runtime.reader = Embedder(), Reader()
            instance.gateway = Gateway(instance.runtime)
        else:
            instance = self._idle.pop(self.random.randrange(len(self._idle)))
        with self.faults.invocation(), suppress(Crash):
            yield instance
            if not self.faults.current.crashed:
                self._idle = [*self._idle, instance][-INSTANCES:]

    def call(self, account, holder, method, path, body=None, **params):
        """The status and body of the reply. A crash or a 503 is `UNANSWERED`. An agent or a peer holds the key."""
        status, text = self._send(self._keys[account, holder], method, path, body, urlencode(params))
        reply, is_bound = json.loads(text), holder in PEERS
        self.trace.append((account, holder, method, path, body, params, status, reply))
        self.faults.counts["requests"] += 1
        self.faults.counts["requests unanswered"] += status == UNANSWERED
        self.faults.counts["requests with a bound key"] += is_bound
        assert status in (UNANSWERED, 200, 201, 202, 404, 409) or (status == 403 and is_bound), reply
        assert not any(other in text for other in ACCOUNTS if other not in account), "Another account's text."
        assert not (is_bound and any(other in text for other in PEERS if other != holder)), "Another peer's text."
        return status, reply

    def _send(self, key, method, path, body, query=""):
        headers = [(b"authorization", f"Bearer {key}".encode()), (b"content-type", b"application/json")]
        request = Request(method, path.encode(), query.encode(), headers, json.dumps(body).encode() if body else b"")
        with self.instance() as instance:
            response = instance.gateway.handle(request)
            crashed, in_doubt = self.faults.current.crashed, self.faults.current.unconfirmed
            self.refused = response.status == 503 and not (crashed or in_doubt)
            if not crashed and response.status != 503:
                return response.status, response.body.decode()
        return UNANSWERED, "null"

    def resend(self, *request, times=3, **params):
        answers = (self.call(*request, **params) for _ in range(times))
        return next((answer for answer in answers if answer[0] != UNANSWERED), (UNANSWERED, None))

    def insist(self, *request, **params):
        answer = self.resend(*request, times=MAX_ROUNDS, **params)
        assert answer[0] != UNANSWERED, f"{request} is never answered."
        return answer

    def work(self):
        """Deliver a few wakeups in any order, which is harsher than a FIFO queue."""
        waiting = self.queue.waiting
        batch = [waiting.pop(self.random.randrange(len(waiting))) for _ in range(min(3, len(waiting)))]
        again = messages = [Message(wakeup.to_json(), wakeup.group) for wakeup in batch]
        if batch:
            with self.instance() as instance:
                again = deliver(instance.runtime, messages)
            self.trace.append(("deliver", batch, len(again)))
            self.faults.counts["deliveries"] += len(batch)
        waiting += [wakeup for wakeup, message in zip(batch, messages, strict=True) if message in again]
        return []

    def sweep(self):
        self.time.ms += OVERDUE_MS
        with self.instance() as instance, suppress(Unavailable):
            invoke("SweepFunction", {}, instance.runtime)

    def jobs(self, account, but=None):
        rows = self.dynamo.partitions[account_partition(account, "jobs")].values()
        return [JobItem.of(row) for row in rows if row["status"]["S"] != but]

    def visit(self, account):
        """Run the sweep and workers until the account's retention has been applied."""
        began = self.time.ms
        for _ in range(MAX_ROUNDS):
            stored = AccountItem.of(self.dynamo.partitions[ACCOUNT_LIST][account])
            if stored.visit_at > began and not stored.walk:
                return self.settle(account)
            if not self.queue.waiting:
                self.sweep()
            self.work()
        raise AssertionError("The retention is stuck.")

    def settle(self, account):
        """Run workers and the sweep until the account's events are over. One that gave up is retried by its user."""
        for _ in range(MAX_ROUNDS):
            jobs = self.jobs(account, but="succeeded")
            left = [job for job in jobs if (job.failure or {}).get("code") not in ("erased", "quarantined")]
            if not left:
                return
            for job in left:
                if job.failure:
                    assert job.failure["code"] in ("gave_up", "unavailable"), job.failure
                    self.faults.counts["events retried after giving up"] += 1
                    self.call(account, AGENTS[0], "POST", f"{W}/events/{job.id}/retry")
            if not self.queue.waiting:
                self.sweep()
            self.work()
        raise AssertionError(f"Events are stuck: {[job.fields for job in left]}")


def load_handlers():
    """A module that was first imported during an episode would keep that episode's constants."""
    for function in load().functions:
        handler_of(function)


@contextmanager
def simulated(seed):
    """A world without faults yet, in which compaction comes after a few rows and nothing really sleeps."""
    load_handlers()
    with ExitStack() as stack:
        world = World(seed, stack.enter_context(ThreadPoolExecutor(1)))
        entropy = random.Random(f"entropy {seed}")
        slice_ms = world.random.choice([-1, 45_000])
        replacements = {
            "os.urandom": entropy.randbytes,
            "random._urandom": entropy.randbytes,
            "random.uniform": entropy.uniform,
            "random.randrange": entropy.randrange,
            "tenacity.time": world.time,
            "tenacity.nap.time": world.time,
            "recite.store.dynamo.time": world.time,
            "recite.store.deadline.time": world.time,
            "recite.services.transfer.import_call.time": world.time,
            "recite.services.transfer.paging.time": world.time,
            "recite.services.transfer.paging.PAGE_BYTES": world.random.choice([3000, 1_500_000]),
            "recite.store.batches.MAX_UNITS": world.random.choice([MAX_UNITS, MAX_UNITS, 24]),
            "recite.store.snapshots.MIN_ROWS": world.random.choice([6, 25, 40]),
            "recite.services.notes.usage.MIN_RECALLS_A_FOLD": world.random.choice([2, 6, 12]),
            "recite.services.jobs.steps.SLICE_MS": slice_ms,
            "recite.services.erasure.retention.SLICE_MS": slice_ms,
            "recite.services.telemetry._emit": lambda *measures: None,
            "recite.services.telemetry.logger.error": world.log,
        }
        for name, value in replacements.items():
            stack.enter_context(patch(name, value))
        logging.disable()
        stack.callback(logging.disable, logging.NOTSET)
        world.open_accounts()
        yield world
