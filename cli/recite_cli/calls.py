"""The steps that several commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from recite_cli.api import Api, Refused
from recite_cli.display.text import printable
from recite_client.calls import given as given
from recite_client.polling import UNFINISHED

T = TypeVar("T")


class DidNotSucceed(click.ClickException):
    exit_code = 5


class StillRunning(click.ClickException):
    exit_code = 6


def own_peer(api: Api, peer: str) -> str:
    """The peer that the user chose, or else the one that the key is bound to, or else the default."""
    if click.get_current_context().get_parameter_source("peer") is not ParameterSource.DEFAULT:
        return peer
    return api.fetch(api.client.access)["credential"].get("peerId") or peer


def for_peer(api: Api, peer: str, act: Callable[[str], T]) -> tuple[str, T]:
    """`own_peer`, and what `act` gives for it. A bound key finds no other peer, so only a 404 costs the look-up."""
    try:
        return peer, act(peer)
    except Refused as refusal:
        if refusal.status != HTTPStatus.NOT_FOUND or (own := own_peer(api, peer)) == peer:
            raise
    return own, act(own)


def ensure_pool(api: Api, name: str) -> None:
    try:
        api.fetch(api.client.pools.create, name)
    except Refused as refusal:
        if refusal.status != HTTPStatus.CONFLICT:
            raise


def ask(api: Api, peer: str, **question: Any) -> Any:
    return api.fetch(api.client.ask, peer, **question)


def read_claim(api: Api, claim_id: str) -> Any:
    return api.fetch(api.client.claims.get, claim_id.strip())


def record(api: Api, peer: str, session: str, message: dict[str, str], **fields: Any) -> Any:
    return api.fetch(api.client.record, peer, message, session=session, **fields)


def await_event(api: Api, receipt: Any, seconds: float) -> Any:
    with already(f"The message was accepted as event {receipt['event_id']}, but its outcome is unknown."):
        return api.wait_for_event(receipt["event_id"], seconds)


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
