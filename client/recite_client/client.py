"""The two clients, which differ only in their driver."""

from collections.abc import Mapping
from typing import Any, Self

import httpx

from recite_client.binding import D, operation
from recite_client.calls import Plan, send
from recite_client.connection import Connection, read_key, read_url
from recite_client.drivers import Awaiting, Blocking
from recite_client.exchange import Exchange
from recite_client.resources.accounts import Accounts, Keys
from recite_client.resources.claims import Claims
from recite_client.resources.core import Core
from recite_client.resources.events import Events
from recite_client.resources.labels import Peers, Sessions, Workspaces
from recite_client.resources.notes import Notes
from recite_client.resources.pools import Pools
from recite_client.resources.query import Queries
from recite_client.resources.service import Service
from recite_client.resources.sources import Jobs, Sources
from recite_client.resources.transfer import Transfer
from recite_client.resources.turns import Turns

TIMEOUT_SECONDS = 35
RETRIES = 2


class _Client(Turns[D], Queries[D], Service[D]):
    def __init__(self, driver: D) -> None:
        super().__init__(driver)
        self.workspaces = Workspaces(driver)
        self.peers = Peers(driver)
        self.sessions = Sessions(driver)
        self.events = Events(driver)
        self.claims = Claims(driver)
        self.sources = Sources(driver)
        self.jobs = Jobs(driver)
        self.notes = Notes(driver)
        self.core = Core(driver)
        self.pools = Pools(driver)
        self.transfer = Transfer(driver)
        self.keys = Keys(driver)
        self.accounts = Accounts(driver)

    @property
    def url(self) -> str:
        return self._driver.exchange.connection.url

    def __repr__(self) -> str:
        return f"{type(self).__name__}(url={self.url!r})"

    @operation
    def request(
        self,
        method: str,
        path: str,
        *,
        json: Any = None,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        repeatable: bool = False,
    ) -> Plan[Any]:
        """The JSON of any route, for one that is newer than this client. `path` is sent as it is."""
        path, repeatable = "/" + path.removeprefix("/"), repeatable or method.upper() == "GET"
        return send(method, path, object, body=json, params=params or {}, headers=headers or {}, repeatable=repeatable)


class Recite(_Client[Blocking]):
    """`url` and `api_key` default to RECITE_URL and RECITE_API_KEY. Threads can share one client.

    `timeout` is in seconds, for each attempt. A request is sent up to `retries` more times: after a 429, and with
    `retry_faults` after a failure of the network or the server, if that cannot do its work twice. Unless `strict`, a
    reply that lacks a field, as an older server's may, is returned without it. `http` is a client of your own to send
    through, which stays yours to close.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float = TIMEOUT_SECONDS,
        retries: int = RETRIES,
        retry_faults: bool = True,
        strict: bool = True,
        http: httpx.Client | None = None,
    ) -> None:
        super().__init__(Blocking(Exchange(_connect(url, api_key), timeout, retries, retry_faults, strict), http))

    def close(self) -> None:
        self._driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncRecite(_Client[Awaiting]):
    """`Recite` for asyncio: await each method, and loop over each list with `async for`."""

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float = TIMEOUT_SECONDS,
        retries: int = RETRIES,
        retry_faults: bool = True,
        strict: bool = True,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        super().__init__(Awaiting(Exchange(_connect(url, api_key), timeout, retries, retry_faults, strict), http))

    async def close(self) -> None:
        await self._driver.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _connect(url: str | None, api_key: str | None) -> Connection:
    key = read_key(given=api_key)
    return Connection(read_url(key, url), key)
