"""The only code that does I/O: one driver blocks, and the other awaits."""

import time
from collections.abc import AsyncIterator, Generator, Iterator
from typing import Any

import httpx

from recite_client.calls import Found, Pause
from recite_client.connection import may_use_proxy
from recite_client.exchange import Exchange, Outcome, Step

AnyPlan = Generator[Any, Any, Any]


class Driver:
    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange
        self._trust_env = may_use_proxy(exchange.connection.url)

    def run(self, plan: AnyPlan) -> Any:
        raise NotImplementedError

    def iterate(self, plan: AnyPlan) -> Any:
        raise NotImplementedError


class Blocking(Driver):
    def __init__(self, exchange: Exchange, http: httpx.Client | None) -> None:
        super().__init__(exchange)
        self._borrowed = http is not None
        self._http = http or httpx.Client(trust_env=self._trust_env)

    def run(self, plan: AnyPlan) -> Any:
        [result] = self.iterate(_as_listing(plan))
        return result

    def iterate(self, plan: AnyPlan) -> Iterator[Any]:
        steps, outcome = self.exchange.steps(plan), None
        while step := _advance(steps, outcome):
            if isinstance(step, Found):
                yield step.item
            outcome = self._take(step)

    def _take(self, step: Step) -> Outcome:
        if isinstance(step, Pause):
            time.sleep(step.seconds)
        try:
            return self._http.send(step, follow_redirects=False) if isinstance(step, httpx.Request) else None
        except httpx.RequestError as error:
            return error

    def close(self) -> None:
        if not self._borrowed:
            self._http.close()


class Awaiting(Driver):
    """asyncio is imported on use, since a blocking program starts faster without it."""

    def __init__(self, exchange: Exchange, http: httpx.AsyncClient | None) -> None:
        super().__init__(exchange)
        self._borrowed = http
        # A connection belongs to the loop that opened it, and some frameworks start a loop for every turn.
        self._pools: dict[Any, httpx.AsyncClient] = {}

    async def run(self, plan: AnyPlan) -> Any:
        [result] = [each async for each in self.iterate(_as_listing(plan))]
        return result

    async def iterate(self, plan: AnyPlan) -> AsyncIterator[Any]:
        steps, outcome = self.exchange.steps(plan), None
        while step := _advance(steps, outcome):
            if isinstance(step, Found):
                yield step.item
            outcome = await self._take(step)

    async def _take(self, step: Step) -> Outcome:
        import asyncio

        if isinstance(step, Pause):
            await asyncio.sleep(step.seconds)
        if not isinstance(step, httpx.Request):
            return None
        try:
            return await (self._borrowed or self._pool(asyncio.get_running_loop())).send(step, follow_redirects=False)
        except httpx.RequestError as error:
            return error

    def _pool(self, loop: Any) -> httpx.AsyncClient:
        if loop not in self._pools:
            for ended in [each for each in list(self._pools) if each.is_closed()]:
                self._pools.pop(ended, None)
            self._pools[loop] = httpx.AsyncClient(trust_env=self._trust_env)
        return self._pools[loop]

    async def close(self) -> None:
        import asyncio

        if pool := self._pools.pop(asyncio.get_running_loop(), None):
            await pool.aclose()


def _as_listing(plan: AnyPlan) -> AnyPlan:
    yield Found((yield from plan))


def _advance(steps: Generator[Step, Outcome, Any], outcome: Outcome) -> Step | None:
    try:
        return steps.send(outcome)
    except StopIteration:
        return None
