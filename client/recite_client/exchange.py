"""Turns a plan's calls into requests, and decides which to send again."""

import itertools
import random
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import httpx

from recite_client import wire
from recite_client.calls import Call, FormPost, Found, Pause
from recite_client.connection import Connection
from recite_client.errors import RateLimited, ReciteError, Refused, ServerError

FIRST_PAUSE_SECONDS = 0.5
LONGEST_BACKOFF_SECONDS = 8
# A caller who is told to stay away for longer gets the error, with its `retry_after`.
LONGEST_PAUSE_SECONDS = 60
NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)

Step = httpx.Request | Pause | Found[Any]
Outcome = httpx.Response | httpx.RequestError | None


@dataclass(frozen=True)
class Exchange:
    connection: Connection
    timeout: float
    retries: int
    retry_faults: bool
    strict: bool

    def steps(self, plan: Generator[Any, Any, Any]) -> Generator[Step, Outcome, Any]:
        """What the plan needs done, with each call as the requests and pauses that it takes."""
        try:
            step = next(plan)
            while True:
                try:
                    result = (yield from self._attempts(step)) if isinstance(step, Call | FormPost) else (yield step)
                except ReciteError as error:
                    step = plan.throw(error)
                else:
                    step = plan.send(result)
        except StopIteration as end:
            return end.value

    def _attempts(self, call: Call | FormPost) -> Generator[Step, Outcome, Any]:
        # Built once, so that every attempt has the same bytes and the same idempotency key.
        request = wire.build(self.connection, call, self.timeout)
        repeatable = isinstance(call, FormPost) or call.repeatable
        for attempt in itertools.count():
            outcome = yield request
            assert outcome is not None
            error: ReciteError
            if isinstance(outcome, httpx.RequestError):
                error, asked = wire.unreachable(self.connection, outcome, call), None
                again = self.retry_faults and (repeatable or isinstance(outcome, NEVER_SENT))
            else:
                try:
                    return wire.read(self.connection, call, outcome, self.strict)
                except Refused as refusal:
                    error, asked = refusal, refusal.retry_after
                # A 429 comes before any work, so even a write is safe to send again.
                faulted = self.retry_faults and repeatable and isinstance(error, ServerError)
                again = faulted or isinstance(error, RateLimited)
            if not again or attempt >= self.retries or (asked or 0) > LONGEST_PAUSE_SECONDS:
                raise error
            yield Pause(_backoff(attempt) if asked is None else asked)


def _backoff(attempt: int) -> float:
    return min(FIRST_PAUSE_SECONDS * 2.0 ** min(attempt, 10), LONGEST_BACKOFF_SECONDS) * random.uniform(0.5, 1)
