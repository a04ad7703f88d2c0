"""The client's reading of the URL and the key, with the command's exit code. It loads no HTTP library."""

from typing import TYPE_CHECKING

import click

from recite_client import Misconfigured, connection
from recite_client.connection import DEFAULT_URL, may_use_proxy, without_key

if TYPE_CHECKING:
    import httpx

__all__ = ["DEFAULT_URL", "NoKey", "is_loopback", "may_use_proxy", "read_key", "read_url", "without_key"]


class NoKey(click.ClickException):
    exit_code = 2


def read_key(variable: str) -> str:
    try:
        return connection.read_key(variable)
    except Misconfigured as error:
        raise NoKey(str(error)) from None


def read_url(key: str) -> str:
    try:
        return connection.read_url(key)
    except Misconfigured as error:
        raise NoKey(str(error)) from None


def is_loopback(url: "httpx.URL") -> bool:
    return connection.is_loopback(url.host)
