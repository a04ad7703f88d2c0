"""The API calls that several commands make."""

import base64
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

import click

from recite_cli.api import WORKSPACE, Api, Refused, segment
from recite_cli.display.text import printable
from recite_cli.polling import UNFINISHED

SOURCES_A_PAGE = 100


class DidNotSucceed(click.ClickException):
    exit_code = 5


class StillRunning(click.ClickException):
    exit_code = 6


def given(**fields: Any) -> dict[str, Any]:
    """Those with a value, which leaves the rest to the server's defaults."""
    return {name: value for name, value in fields.items() if value is not None}


def ensure_pool(api: Api, name: str) -> None:
    try:
        api.call("POST", "/mem/pools", expect="id", json={"name": name})
    except Refused as refusal:
        if refusal.status != HTTPStatus.CONFLICT:
            raise


def ask(api: Api, peer: str, **question: Any) -> Any:
    return api.call("POST", f"{WORKSPACE}/peers/{segment(peer)}/ask", expect="blocks", json=given(**question))


def claim_path(claim_id: str) -> str:
    return f"{WORKSPACE}/claims/{segment(claim_id.strip())}"


def read_claim(api: Api, claim_id: str) -> Any:
    return api.call("GET", claim_path(claim_id), expect="head_revision")


def record(api: Api, peer: str, session: str, message: dict[str, str], **fields: Any) -> Any:
    body = given(peer_id=peer, messages=[message], **fields)
    return api.call("POST", f"{WORKSPACE}/sessions/{segment(session)}/messages", expect="event_id", json=body)


def await_event(api: Api, receipt: Any, seconds: float) -> Any:
    with already(f"The message was accepted as event {receipt['event_id']}, but its outcome is unknown."):
        return api.wait_for_event(receipt["event_id"], seconds)


def ingest_url(api: Api, url: str, **fields: Any) -> Any:
    return _ingest(api, "url", url=url, **fields)


def ingest_file(api: Api, filename: str, data: bytes, **fields: Any) -> Any:
    """A large file is uploaded first."""
    # Imported on use, since it loads pydantic, which most commands do without.
    from recite.api.v1.sources import MAX_INLINE_BYTES

    if len(data) <= MAX_INLINE_BYTES:
        return _ingest(api, "file", filename=filename, contentBase64=base64.b64encode(data).decode(), **fields)
    form = api.call("POST", "/v1/ingest/uploads", expect="uploadId", json={"filename": filename})
    api.upload(form, data)
    return _ingest(api, "file", filename=filename, uploadId=form["uploadId"], **fields)


def _ingest(api: Api, route: str, **fields: Any) -> Any:
    body = given(dryRun=False, idempotencyKey=str(uuid.uuid4()), **fields)
    return api.call("POST", f"/v1/ingest/{route}", expect="job", json=body)


def list_sources(api: Api, peer: str | None, shared: bool) -> list[Any]:
    sources, cursor = [], None
    while True:
        params = given(limit=SOURCES_A_PAGE, peerId=peer, shared=shared or None, cursor=cursor)
        page = api.call("GET", "/v1/sources", expect="sources", params=params)
        sources += page["sources"]
        if not (cursor := page["pagination"]["nextCursor"]):
            return sources


def erase_source(api: Api, source_id: str) -> Any:
    return api.call("DELETE", f"/v1/sources/{segment(source_id.strip())}", expect="job")


def list_peers(api: Api, **filters: Any) -> Any:
    return api.call("POST", f"{WORKSPACE}/peers/list", expect="items", json=given(**filters))


def erase_peer(api: Api, peer: str) -> Any:
    return api.call("DELETE", f"{WORKSPACE}/peers/{segment(peer)}", expect="event_id")


def list_accounts(api: Api) -> list[Any]:
    accounts, cursor = [], None
    while True:
        page = api.call("GET", "/admin/accounts", expect="items", params=given(cursor=cursor))
        accounts += page["items"]
        if not (cursor := page["next_cursor"]):
            return accounts


def set_retention(api: Api, account: str, days: int | None) -> Any:
    return api.call("PUT", f"/admin/accounts/{segment(account)}", expect="account", json={"retention_days": days})


@contextmanager
def already(done: str) -> Iterator[None]:
    """Before any error, says what was stored, so that nobody sends that again."""
    try:
        yield
    except (click.ClickException, KeyboardInterrupt):
        click.echo(printable(done), err=True)
        raise


def require_success(api: Api, name: str, status: str, failure: Any) -> None:
    console = f"{api.url}/console"
    if status in UNFINISHED:
        raise StillRunning(printable(f"Timed out. {name} is still {status}, and will go on: do not send it again."))
    if status == "quarantined":
        raise DidNotSucceed(printable(f"{name} is quarantined. {failure['message']} Review it at {console}"))
    if status != "succeeded":
        advice = f" Retry it at {console}" if failure["retryable"] else ""
        raise DidNotSucceed(printable(f"{name} failed. {failure['message']}{advice}"))
