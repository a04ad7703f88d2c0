"""The real handlers over metered ports. As on Lambda, each function has caches of its own."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from io import StringIO
from logging import StreamHandler
from math import ceil
from typing import Any

from benchmarks.cost.meters import Meter, MeteredBlobs, MeteredQueue, MeteredTable
from benchmarks.cost.prices import GB
from benchmarks.speed.calls import Call
from benchmarks.speed.loading import CALLER
from recite.domain.access import ALL_SCOPES
from recite.services.runtime import Runtime
from recite.services.settings import hash_secret
from recite.services.telemetry import logger
from recite_local.delivery import Message, deliver
from recite_local.gateway import Gateway
from recite_local.invocation import handler_of, invoke
from recite_local.payload import Request
from recite_local.pump import SCHEDULED_EVENT
from recite_local.routing import Router
from recite_local.template import load

ONE_CORE_MEGABYTES = 1769
GATEWAY_UNIT_BYTES = 512 * 1024
LOG_EVENT_OVERHEAD_BYTES = 26
# Assumed: Lambda's START, END and REPORT lines with a trace id, and a reply's headers with their TLS framing.
PLATFORM_LOG_BYTES, REPLY_OVERHEAD_BYTES = 450, 300
_ADMIN_KEY = "cost-admin-key"


def gb_seconds(cpu_ms: float, wait_ms: float, megabytes: int) -> float:
    """A function with less memory gets that share of a core. Duration is rounded up to a millisecond."""
    return ceil(cpu_ms * max(1, ONE_CORE_MEGABYTES / megabytes) + wait_ms) / 1000 * megabytes / 1024


class Stack:
    def __init__(self, plain: Runtime) -> None:
        self.meter = Meter()
        self.metrics: set[str] = set()
        """The custom metrics that were sent."""
        self.plain, self._queue = plain, MeteredQueue(self.meter)
        self._runtimes: dict[str, Runtime] = {}
        self._router = Router(load().routes)
        for function in load().functions:
            handler_of(function)
        # An issued key costs a read on each request, which a fixed one does not.
        self._key = _ADMIN_KEY
        holder = {"account": CALLER.account, "agent": CALLER.agent, "scopes": list(ALL_SCOPES)}
        self._key = self.send(Call("/admin/keys", {}, holder))["secret"]
        self.meter.reset()

    def send(self, call: Call) -> Any:
        """One request, and then all that it leaves for the worker."""
        headers = [(b"authorization", f"Bearer {self._key}".encode()), (b"host", b"localhost")]
        plain = call.request()
        request = Request(plain.method, call.path.encode(), plain.query, headers, plain.body)
        function = self._router.match(request.method, call.path)[0].function
        gateway = Gateway(self._runtime(function))
        with self._invocation(function):
            reply = gateway.handle(request)
        if reply.status >= 300:
            raise SystemExit(f"{call.path} answered {reply.status}: {reply.body.decode()}")
        self.meter.billed["gateway_requests"] += ceil(max(len(request.body), len(reply.body)) / GATEWAY_UNIT_BYTES)
        self.meter.billed["reply_gb"] += (len(reply.body) + REPLY_OVERHEAD_BYTES) / GB
        # The format's variables are about as long as their values.
        self._log(len(load().resources["Api"]["Properties"]["AccessLogSettings"]["Format"]) + LOG_EVENT_OVERHEAD_BYTES)
        self._drain()
        return json.loads(reply.body)

    def run_scheduled(self, function: str) -> None:
        runtime = self._runtime(function)
        with self._invocation(function):
            invoke(function, SCHEDULED_EVENT, runtime)

    def forget_views(self) -> None:
        """The models stay loaded, as on a warm instance that meets another agent."""
        self._runtimes.clear()

    def _drain(self) -> None:
        worker = load().consumer.function
        while self._queue.waiting:
            wakeup, runtime = self._queue.waiting.pop(0), self._runtime(worker)
            with self._invocation(worker):
                failed = deliver(runtime, [Message(wakeup.to_json(), wakeup.group)])
            if failed:
                raise SystemExit("The worker failed.")

    def _runtime(self, function: str) -> Runtime:
        if function not in self._runtimes:
            plain = self.plain
            settings = replace(plain.settings, admin_key=hash_secret(_ADMIN_KEY))
            table, blobs = MeteredTable(plain.table, self.meter), MeteredBlobs(plain.blobs, self.meter)
            runtime = self._runtimes[function] = Runtime(settings, table, self._queue, blobs=blobs)
            runtime.embedder, runtime.reranker, runtime.reader = plain.embedder, plain.reranker, plain.reader
        return self._runtimes[function]

    @contextmanager
    def _invocation(self, function: str) -> Iterator[None]:
        seen, billed = self.meter.seen, self.meter.billed
        stand_in, waited = seen["stand_in_ms"], seen["wait_ms"]
        with _captured() as output:
            start = time.process_time()
            yield
            cpu_ms = (time.process_time() - start) * 1000 - (seen["stand_in_ms"] - stand_in)
        seen["cpu_ms"] += cpu_ms
        billed["gb_seconds"] += gb_seconds(cpu_ms, seen["wait_ms"] - waited, load().megabytes(function))
        billed["invocations"] += 1
        billed["traces"] += 1
        self._log(PLATFORM_LOG_BYTES)
        for line in output.getvalue().splitlines():
            self._log(len(line.encode()) + LOG_EVENT_OVERHEAD_BYTES)
            record = json.loads(line)
            if record.get("level") == "ERROR":
                raise SystemExit(f"{function} logged a failure: {line}")
            for group in record.get("_aws", {}).get("CloudWatchMetrics", ()):
                self.metrics.update(metric["Name"] for metric in group["Metrics"])

    def _log(self, size: int) -> None:
        """Kept for the default of 30 days, and priced as if it did not compress."""
        self.meter.billed["log_gb"] += size / GB
        self.meter.billed["log_gb_months"] += size / GB


@contextmanager
def _captured() -> Iterator[StringIO]:
    handler, output = logger.registered_handler, StringIO()
    assert isinstance(handler, StreamHandler)
    before, handler.stream = handler.stream, output
    try:
        with redirect_stdout(output):
            yield output
    finally:
        handler.stream = before
