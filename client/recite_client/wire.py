"""The one request builder, and the reading of replies."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from recite_client import errors
from recite_client.calls import Call, FormPost
from recite_client.connection import Connection

CONNECT_SECONDS = 10
QUOTED_CHARACTERS = 200
REFUSALS: dict[int, type[errors.Refused]] = {
    400: errors.Invalid,
    401: errors.Unauthorized,
    403: errors.Forbidden,
    404: errors.NotFound,
    409: errors.Conflict,
    412: errors.Stale,
    413: errors.TooLarge,
}


def build(connection: Connection, call: Call | FormPost, seconds: float) -> httpx.Request:
    if isinstance(call, FormPost):
        return httpx.Request("POST", call.url, data=call.fields, files={"file": call.data}, extensions=_limit(seconds))
    headers = {"Authorization": f"Bearer {connection.key}", "User-Agent": "recite-client", "Accept-Encoding": "gzip"}
    headers |= {name: str(value) for name, value in call.headers.items() if value is not None}
    if not all(value.isprintable() for value in headers.values()):
        raise errors.InvalidArgument("An etag or an idempotency key must not hold a control character.")
    if call.body is not None:
        headers["Content-Type"] = "application/json"
    try:
        return httpx.Request(
            call.method,
            connection.url + call.path,
            params={name: _parameter(value) for name, value in call.params.items() if value is not None} or None,
            headers={name.encode(): value.encode() for name, value in headers.items()},
            content=None if call.body is None else _json(call.body),
            extensions=_limit(seconds, call.held),
        )
    except UnicodeEncodeError:
        raise errors.InvalidArgument("An argument is not valid UTF-8.") from None
    except httpx.InvalidURL:
        raise errors.InvalidArgument("The query or name is too long to send.") from None
    except (TypeError, ValueError) as error:
        raise errors.InvalidArgument(f"An argument cannot be written as JSON: {error}") from None


def _limit(seconds: float, held: float = 0) -> dict[str, Any]:
    return {"timeout": httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS), read=seconds + held).as_dict()}


def _json(value: Any) -> bytes:
    """Half of a surrogate pair goes as its escape, which the server reads as U+FFFD."""
    if isinstance(value, bytes):
        return value
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_jsonable)
    return text.encode(errors="backslashreplace")


def _jsonable(value: Any) -> Any:
    return dict(value) if isinstance(value, Mapping) else to_jsonable_python(value)


def _parameter(value: Any) -> Any:
    if isinstance(value, Mapping):
        return _json(value).decode()
    return value.isoformat() if isinstance(value, date) else value


def read(connection: Connection, call: Call | FormPost, response: httpx.Response, strict: bool) -> Any:
    if isinstance(call, FormPost):
        if response.is_success:
            return None
        words = " ".join(response.text.split())[:QUOTED_CHARACTERS]
        raise _refusal(response, f"{response.url.host} refused the upload: {words}", errors.Refused)
    if response.has_redirect_location:
        target = connection.quoted(response.headers["location"].partition("?")[0])
        moved = f"{connection.url} redirects to {target}, which Recite never does. Check RECITE_URL."
        raise errors.NotRecite(response.status_code, moved)
    try:
        body = response.json()
        if response.is_success:
            return _reader(call.reply).validate_python(body, context={"strict": strict})
    except ValueError:
        body = None
    # Raised outside the handler, since pydantic's error quotes the reply, which may hold a secret.
    raise _explained(connection, response, body)


@cache
def _reader(reply: Any) -> TypeAdapter[Any]:
    return TypeAdapter(reply)


def _explained(connection: Connection, response: httpx.Response, body: Any) -> errors.Refused:
    match body:
        case {"error": {"message": str(message)} as problem}:
            pass
        # The second is how API Gateway itself refuses.
        case {"error": str(message)} | {"message": str(message)}:
            problem = {}
        case _:
            return _refusal(response, not_recite(connection.url), errors.NotRecite)
    refusal = _refusal(response, connection.quoted(message), REFUSALS.get(response.status_code, errors.Refused))
    refusal.code, refusal.request_id = problem.get("code"), body.get("requestId")
    refusal.issues = _issues(connection, problem.get("issues"))
    refusal.record = _record_at_fault(response, next(iter(refusal.issues), ""))
    if refusal.reason == "no_route":
        advice = "Check that RECITE_URL is the server's root, without /v1 or /mem."
        refusal.message = f"{connection.url} has no such route. {advice}"
    return refusal


def not_recite(url: str) -> str:
    return f"{url} did not answer as Recite does. Check RECITE_URL."


def _refusal(response: httpx.Response, message: str, usual: type[errors.Refused]) -> errors.Refused:
    """A 429 or a 502 means the same whoever sent it."""
    status = response.status_code
    kind = errors.ServerError if status >= 500 else errors.RateLimited if status == 429 else usual
    refusal = kind(status, message)
    refusal.reason, refusal.retry_after = response.headers.get("Recite-Reason"), _retry_after(response)
    return refusal


def _issues(connection: Connection, issues: Any) -> dict[str, str]:
    listed = [each for each in issues if isinstance(each, dict)] if isinstance(issues, list) else []
    return {connection.quoted(str(each.get("path"))): connection.quoted(str(each.get("message"))) for each in listed}


def _record_at_fault(response: httpx.Response, path: str) -> int | None:
    if (index := response.headers.get("Recite-Record", "")).isdecimal():
        return int(index)
    return int(found[1]) if (found := re.match(r"records\[(\d+)]", path)) else None


def _retry_after(response: httpx.Response) -> float | None:
    """The header holds seconds or a date."""
    text = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", text):
        return float(text)
    try:
        return max(0.0, (parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None


def unreachable(
    connection: Connection, error: httpx.RequestError, call: Call | FormPost | None = None
) -> errors.Unreachable:
    cause = connection.quoted(str(error)).rstrip(".") or type(error).__name__
    if isinstance(call, FormPost):
        return errors.Unreachable(f"The upload did not reach {httpx.URL(call.url).host}: {cause}")
    advice = "Check RECITE_URL, and that the server is running."
    return errors.Unreachable(f"Recite is out of reach at {connection.url}: {cause}. {advice}")
