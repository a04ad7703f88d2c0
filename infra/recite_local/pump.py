"""Does in the background what AWS does for a deployed stack: feeds the queue to the worker and keeps the schedules."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Protocol

from recite.services.jobs.sweep import wake_jobs
from recite.services.runtime import Runtime
from recite.services.telemetry import log_failure
from recite_local.delivery import Message, deliver
from recite_local.invocation import handler_of, invoke
from recite_local.template import load

WORKERS = 3
PAUSE_AFTER_ERROR_SECONDS = 1
SCHEDULED_EVENT = {"source": "aws.events", "detail-type": "Scheduled Event", "detail": {}}


class Inbox(Protocol):
    def receive(self) -> list[Message]:
        """Waits for messages, but may return none. Their groups give out no others until they are settled."""

    def settle(self, messages: Sequence[Message], failed: Sequence[Message]) -> None: ...

    def close(self) -> None:
        """Makes every `receive` return soon."""


@contextmanager
def pumping(runtime: Runtime, inbox: Inbox, workers: int = WORKERS) -> Iterator[None]:
    """Leaving the block waits for the jobs in hand."""
    template, stopped = load(), threading.Event()
    # The first job should not pay for imports.
    handler_of(template.consumer.function)
    # What the last process left unfinished goes into the queue ahead of any new write.
    wake_jobs(runtime, older_than_ms=0)
    with ThreadPoolExecutor(workers + len(template.schedules), thread_name_prefix="pump") as pool:
        try:
            for _ in range(workers):
                pool.submit(_repeat, partial(_feed, runtime, inbox), 0, stopped)
            for function, seconds in template.schedules.items():
                pool.submit(_repeat, partial(invoke, function, SCHEDULED_EVENT, runtime), seconds, stopped)
            yield
        finally:
            stopped.set()
            inbox.close()


def _feed(runtime: Runtime, inbox: Inbox) -> None:
    if messages := inbox.receive():
        failed = messages
        try:
            failed = deliver(runtime, messages)
        finally:
            inbox.settle(messages, failed)


def _repeat(work: Callable[[], object], seconds: float, stopped: threading.Event) -> None:
    while not stopped.wait(seconds):
        try:
            work()
        except Exception as error:
            log_failure(error)
            stopped.wait(PAUSE_AFTER_ERROR_SECONDS)
