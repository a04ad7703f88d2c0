"""The command line's client of a running Recite, local or deployed."""

import math
import re
from typing import Any
from urllib.parse import quote

import click
import httpx
from tenacity import RetryCallState, Retrying, retry_if_result, stop_after_attempt

from recite.api.problems import NO_ROUTE, REASON_HEADER, RECORD_HEADER
from recite_cli.connection import is_loopback, read_key, read_url, without_key
from recite_cli.display.text import printable, shortened
from recite_cli.polling import until_final

WORKSPACE = "/v1/workspaces/default"
MAX_WAIT_SECONDS = 30
MAX_ATTEMPTS = 10
TIMEOUT = httpx.Timeout(60, connect=10)


class Unreachable(click.ClickException):
    exit_code = 3


class Refused(click.ClickException):
    def __init__(self, status: int, message: str, record: int | None = None) -> None:
        super().__init__(f"{printable(message)} (HTTP {status})")
        self.status = status
        self.record = record


def segment(label: str) -> str:
    """`label` as one step of a path. The gateway decodes a path before it routes, so no escape can carry a slash."""
    if set(label) & set("/?#%") or label in ("", ".", "..") or printable(label) != label:
        rule = "it must not be empty, . or .., nor hold / ? # % or a control character"
        raise click.UsageError(f'"{printable(label)}" cannot be a name or an id: {rule}.')
    return quote(label, safe="")


class Api:
    def __init__(self, http: httpx.Client) -> None:
        self.http = http

    @classmethod
    def from_env(cls, key_variable: str = "RECITE_API_KEY") -> "Api":
        key = read_key(key_variable)
        url = read_url(key)
        http = httpx.Client(base_url=url, timeout=TIMEOUT, trust_env=_may_use_proxy(url))
        http.headers.encoding = "utf-8"
        http.headers["Authorization"] = f"Bearer {key}"
        return cls(http)

    @property
    def url(self) -> str:
        return str(self.http.base_url).rstrip("/")

    def call(self, method: str, path: str, *, expect: str | None = None, **options: Any) -> Any:
        """The reply's JSON. One without the field `expect` came from something other than Recite."""
        # A 429 comes before any work, so even a write is safe to send again.
        patiently = Retrying(
            retry=retry_if_result(lambda response: response.status_code == httpx.codes.TOO_MANY_REQUESTS),
            wait=_retry_after,
            stop=stop_after_attempt(MAX_ATTEMPTS),
            retry_error_callback=_last_response,
        )
        try:
            response = patiently(self.http.request, method, path, **options)
        except httpx.RequestError as error:
            raise Unreachable(self.out_of_reach(error)) from error
        except UnicodeEncodeError:
            raise click.UsageError("An argument is not valid UTF-8. Check the terminal's encoding.") from None
        except httpx.InvalidURL:
            raise click.UsageError("The query or name is too long to send.") from None
        return self._read(response, expect)

    def upload(self, form: Any, data: bytes) -> None:
        """Posts a presigned form. The store is not Recite, so it is not shown the key."""
        url = httpx.URL(form["url"])
        try:
            response = httpx.post(
                url, data=form["fields"], files={"file": data}, timeout=TIMEOUT, trust_env=_may_use_proxy(url)
            )
        except httpx.RequestError as error:
            raise Unreachable(printable(f"The upload did not reach {url.host}: {error}")) from error
        if not response.is_success:
            raise Refused(response.status_code, f"{url.host} refused the upload: {shortened(response.text)}")

    def wait_for_event(self, event_id: str, seconds: float = math.inf) -> Any:
        """The event, once it has a final status, or as it is after `seconds`."""
        return until_final(lambda: self.call("GET", f"{WORKSPACE}/events/{event_id}", expect="status"), seconds)

    def wait_for_job(self, job_id: str, seconds: float) -> Any:
        """The same for an ingest job, whose route needs no scope but `ingest`."""
        return until_final(lambda: self.call("GET", f"/v1/ingest/jobs/{job_id}", expect="job")["job"], seconds)

    def _read(self, response: httpx.Response, expect: str | None) -> Any:
        status = response.status_code
        if response.has_redirect_location:
            target = self.quoted(response.headers["location"].partition("?")[0])
            raise Refused(status, f"{self.url} redirects to {target}, which Recite never does. Check RECITE_URL.")
        try:
            body = response.json()
        except ValueError:
            body = None
        fields = body if isinstance(body, dict) else {}
        if response.is_success and (expect in fields if expect else isinstance(body, dict | list)):
            return body
        # API Gateway's own refusals have a `message` and no `error`.
        problem = fields.get("error", fields)
        message = problem.get("message") if isinstance(problem, dict) else problem
        if response.is_success or not isinstance(message, str):
            raise Refused(status, f"{self.url} did not answer as Recite does. Check RECITE_URL.")
        if response.headers.get(REASON_HEADER) == NO_ROUTE:
            message = f"{self.url} has no such route. Check that RECITE_URL is the server's root, without /v1 or /mem."
        raise Refused(status, self.quoted(message), _refused_record(response, problem))

    def out_of_reach(self, error: httpx.RequestError) -> str:
        cause = self.quoted(str(error)).rstrip(".")
        return f"Recite is out of reach at {self.url}: {cause}. Check RECITE_URL, and that the server is running."

    def quoted(self, text: str) -> str:
        """Words from the other end, which may have echoed the request."""
        key = self.http.headers.get("Authorization", "").removeprefix("Bearer ")
        return printable(without_key(text, key))


def _refused_record(response: httpx.Response, problem: Any) -> int | None:
    """The place in an import's batch of the record at fault."""
    if (index := response.headers.get(RECORD_HEADER, "")).isdecimal():
        return int(index)
    match problem:
        case {"issues": [{"path": str(path)}, *_]} if found := re.match(r"records\[(\d+)]", path):
            return int(found[1])
        case _:
            return None


def _may_use_proxy(url: httpx.URL) -> bool:
    """A proxy cannot reach this machine's loopback, and would see the key."""
    return url.scheme == "https" or not is_loopback(url)


def _last_response(state: RetryCallState) -> httpx.Response:
    assert state.outcome is not None
    response: httpx.Response = state.outcome.result()
    return response


def _retry_after(state: RetryCallState) -> int:
    """API Gateway's own throttling names no time."""
    seconds = _last_response(state).headers.get("Retry-After", "")
    return min(int(seconds), MAX_WAIT_SECONDS) if seconds.isdecimal() else 1
