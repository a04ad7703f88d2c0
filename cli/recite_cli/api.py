"""The client as commands use it: replies as JSON, and errors as messages that are safe to print, with exit codes."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, ParamSpec

import click
import httpx

import recite_client
from recite_cli.connection import may_use_proxy, read_key, read_url
from recite_cli.display.text import printable
from recite_client import calls, wire
from recite_client.connection import Connection
from recite_client.replies.base import Reply

P = ParamSpec("P")
WORKSPACE = calls.WORKSPACE
MAX_ATTEMPTS = 10
TIMEOUT_SECONDS = 60
TIMEOUT = httpx.Timeout(TIMEOUT_SECONDS, connect=10)


class Unreachable(click.ClickException):
    exit_code = 3


class Refused(click.ClickException):
    def __init__(self, status: int, message: str, record: int | None = None) -> None:
        super().__init__(f"{printable(message)} (HTTP {status})")
        self.status = status
        self.record = record


@contextmanager
def reporting() -> Iterator[None]:
    try:
        yield
    except recite_client.Refused as error:
        raise Refused(error.status, error.message, error.record) from error
    except recite_client.Unreachable as error:
        raise Unreachable(printable(str(error))) from error
    except recite_client.InvalidArgument as error:
        raise click.UsageError(printable(str(error))) from error


@reporting()
def segment(label: str) -> str:
    return calls.segment(label)


class Api:
    def __init__(self, http: httpx.Client) -> None:
        """`http` has the server's URL and the key."""
        self.http, self.url = http, str(http.base_url).rstrip("/")
        self._connection = Connection(self.url, http.headers.get("Authorization", "").removeprefix("Bearer "))
        # Someone is watching, so a fault is reported at once. Replies are only printed, whichever release sent them.
        self.client = recite_client.Recite(
            self.url,
            self._connection.key,
            timeout=TIMEOUT_SECONDS,
            retries=MAX_ATTEMPTS - 1,
            retry_faults=False,
            strict=False,
            http=http,
        )

    @classmethod
    def from_env(cls, key_variable: str = "RECITE_API_KEY") -> "Api":
        key = read_key(key_variable)
        url = read_url(key)
        http = httpx.Client(base_url=url, timeout=TIMEOUT, trust_env=may_use_proxy(url))
        http.headers.encoding = "utf-8"
        http.headers["Authorization"] = f"Bearer {key}"
        return cls(http)

    def fetch(self, method: Callable[P, Reply | Iterable[Reply]], *args: P.args, **options: P.kwargs) -> Any:
        """The JSON that one of the client's methods gets. A list is read to its end."""
        _require_text([args, options])
        with reporting():
            reply = method(*args, **options)
            return reply.to_dict() if isinstance(reply, Reply) else [each.to_dict() for each in reply]

    def call(
        self, method: str, path: str, *, expect: str | None = None, content: str | None = None, **options: Any
    ) -> Any:
        """The JSON of a route. A reply without the field `expect` came from something other than Recite."""
        if content is not None:
            options["json"] = content.encode()
        with reporting():
            body = self.client.request(method, path, **options)
        if not (isinstance(body, dict) and expect in body if expect else isinstance(body, dict | list)):
            raise Refused(HTTPStatus.OK, wire.not_recite(self.url))
        return body

    def wait_for_event(self, event_id: str, seconds: float = math.inf) -> Any:
        """The event, once it has a final status, or as it is after `seconds`."""
        return self.fetch(self.client.events.wait, event_id, seconds)

    def wait_for_job(self, job_id: str, seconds: float) -> Any:
        """The same for an ingest job, whose route needs no scope but `ingest`."""
        return self.fetch(self.client.jobs.wait, job_id, seconds)

    def out_of_reach(self, error: httpx.RequestError) -> str:
        return printable(str(wire.unreachable(self._connection, error)))

    def quoted(self, text: str) -> str:
        return printable(self._connection.quoted(text))


def _require_text(arguments: Any) -> None:
    """Bytes that the terminal's encoding could not read would be stored as U+FFFD."""
    try:
        json.dumps(arguments, ensure_ascii=False, default=lambda _: None).encode()
    except UnicodeEncodeError:
        raise click.UsageError("An argument is not valid UTF-8. Check the terminal's encoding.") from None
