"""A whole deployment in this process: HTTP clients, the gateway, the real handlers, a table and a queue."""

import os
import threading
import time
import uuid
from contextlib import contextmanager
from datetime import timedelta
from functools import cache, cached_property
from pathlib import Path

import httpx

from recite.services.runtime import Runtime
from recite.services.settings import Settings
from recite.store.queue import Wakeup
from recite_local.backends import BucketOnDemand, open_folder
from recite_local.delivery import Message, deliver
from recite_local.gateway import Gateway
from recite_local.invocation import invoke
from recite_local.models import ensure_models, ensure_reader
from recite_local.payload import Request
from recite_local.sqlite_table import SqliteTable
from recite_local.template import load

KEYS = "alice-key:alice,bob-key:bob,carol-key:carol"
ADMIN_KEY = "admin-key"


@cache
def models_folder() -> Path:
    """One folder with all three models: RECITE_MODELS, or the cache if that lacks the reader."""
    chosen = Path(os.environ["RECITE_MODELS"]) if os.environ.get("RECITE_MODELS") else None
    return ensure_models(chosen if ensure_reader(chosen) == chosen else None)


def environment(**overrides: str | None) -> dict[str, str]:
    """Recite's settings for a test. An override of None unsets one."""
    settings = {"MEM_API_KEYS": KEYS, "RECITE_ADMIN_KEY": ADMIN_KEY, "RECITE_MODELS": str(models_folder())} | overrides
    return {name: value for name, value in settings.items() if value is not None}


def bearer(key: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


class Clock:
    """Real time in milliseconds, plus whatever a test has skipped."""

    def __init__(self):
        self._skipped = timedelta()

    def __call__(self) -> int:
        return int((time.time() + self._skipped.total_seconds()) * 1000)

    def advance(self, **duration: float) -> None:
        self._skipped += timedelta(**duration)


class GatewayTransport(httpx.BaseTransport):
    def __init__(self, gateway: Gateway, after_request):
        self._gateway = gateway
        self._after_request = after_request

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        path, _, query = request.url.raw_path.partition(b"?")
        response = self._gateway.handle(Request(request.method, path, query, request.headers.raw, request.read()))
        self._after_request()
        return httpx.Response(response.status, headers=response.headers, content=response.body)


class Instance:
    """One warm Lambda instance, with caches of its own."""

    def __init__(self, runtime: Runtime, after_request):
        self.runtime = runtime
        self._transport = GatewayTransport(Gateway(runtime), lambda: after_request(self))

    def client(self, key: str | None = None) -> httpx.Client:
        return httpx.Client(
            base_url="http://localhost", headers=bearer(key), transport=self._transport, trust_env=False
        )


class ListQueue:
    """Leaves wakeups in the deployment's list, where a test can see and disturb them."""

    def __init__(self, deployment: "Deployment"):
        self._deployment = deployment
        self.delays: list[int] = []

    def send(self, wakeup: Wakeup) -> None:
        self._deployment.wakeups.append(wakeup)

    def postpone(self, receipt: str, seconds: int) -> None:
        self.delays.append(seconds)


class Deployment:
    """Unless it is `held()`, waiting jobs run after each request, before the client has the reply."""

    def __init__(self, table):
        self.table = table
        is_local = isinstance(table, SqliteTable)
        self.blobs = open_folder(table.path.parent) if is_local else BucketOnDemand(f"test-{uuid.uuid4().hex}")
        self.clock = Clock()
        self.wakeups: list[Wakeup] = []
        self.queue = ListQueue(self)
        self._held = False
        self._draining = threading.RLock()

    def instance(self, table=None, **env: str | None) -> Instance:
        """A cold instance over the deployment's table, or over `table`, which may wrap it."""
        settings = Settings.from_env(environment(**env))
        table = self.table if table is None else table
        runtime = Runtime(settings, table, self.queue, self.clock, self.blobs, lambda span: self._sleep(instance, span))
        instance = Instance(runtime, self._after_request)
        return instance

    def account(self, name: str) -> str:
        """What the test's account is called, which differs where tests share a deployment."""
        return name

    @cached_property
    def default(self) -> Instance:
        return self.instance()

    def client(self, key: str | None = None) -> httpx.Client:
        return self.default.client(key)

    @contextmanager
    def held(self):
        """Wakeups wait for `drain()`, or for the first request after the block."""
        before, self._held = self._held, True
        try:
            yield
        finally:
            self._held = before

    def drain(self, instance: Instance | None = None) -> list[Wakeup]:
        """Deliver each wakeup to the worker once. Those that fail are returned and, as on SQS, still wait."""
        runtime, size, stopped = (instance or self.default).runtime, load().consumer.batch_size, set()
        with self._draining:
            while batch := [wakeup for wakeup in self.wakeups if wakeup.group not in stopped][:size]:
                messages = [Message(wakeup.to_json(), wakeup.group) for wakeup in batch]
                failed = deliver(runtime, messages)
                for wakeup, message in zip(batch, messages, strict=True):
                    if message in failed:
                        stopped.add(wakeup.group)
                    else:
                        self.wakeups.remove(wakeup)
            return list(self.wakeups)

    def sweep(self) -> int:
        """Run the scheduled sweep, and count the wakeups that it sent. They wait like any others."""
        return invoke("SweepFunction", {}, self.default.runtime)["woken"]

    def _sleep(self, instance: Instance, seconds: float) -> None:
        """A request that waits lets the jobs run, and skips the time if any are left."""
        self._after_request(instance)
        if self.wakeups or self._held:
            self.clock.advance(seconds=seconds)

    def _after_request(self, instance: Instance) -> None:
        if self.wakeups and not self._held:
            self.drain(instance)
