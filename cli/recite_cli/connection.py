"""Reads the server's URL and a key from the environment, as people paste them."""

import ipaddress
import os
import re

import click
import httpx

DEFAULT_URL = "http://127.0.0.1:3300"
# A shorter key, such as `secret`, can be a word of any message.
SHORTEST_TELLING_KEY = 8
# A shorter one, such as `recite-staging`, can be part of a host name.
SHORTEST_RANDOM_KEY = 24
_INVISIBLE = "\ufeff\u200b"
_QUOTES = ('""', "''", "``", "“”", "‘’", "<>")


class NoKey(click.ClickException):
    exit_code = 2


def read_key(variable: str) -> str:
    key = re.sub(r"(?i)^(authorization:\s*)?bearer\s+", "", _pasted(variable))
    if not key:
        wanted = "the admin secret" if variable == "RECITE_ADMIN_KEY" else "your key"
        raise NoKey(f"Set {variable} to {wanted}. RECITE_URL names the server, {DEFAULT_URL} by default.")
    if not key.isprintable():
        raise NoKey(f"{variable} holds a line break or another character that no key has. Paste it again.")
    return key


def read_url(key: str) -> httpx.URL:
    """No message quotes the value, which may be a secret in the wrong place."""
    text = _pasted("RECITE_URL") or DEFAULT_URL
    if text == key or (len(key) >= SHORTEST_RANDOM_KEY and key in text):
        raise NoKey("RECITE_URL holds your key. It takes only the server's address.")
    try:
        url = httpx.URL(text if "://" in text else f"https://{text}")
        host = url.host
    except (httpx.InvalidURL, UnicodeError):
        raise NoKey(f"RECITE_URL is not a URL: its host or port is malformed. Write it like {DEFAULT_URL}.") from None
    if url.scheme not in ("http", "https") or not re.fullmatch(r"[\w:-]{1,63}(\.[\w-]{1,63})*\.?", host):
        raise NoKey(f"RECITE_URL needs http:// or https:// and a host name, like {DEFAULT_URL}.")
    if (url.port or 0) > 65535:
        raise NoKey("RECITE_URL has a port over 65535.")
    if url.userinfo or url.query:
        raise NoKey("RECITE_URL must hold no user name, password or query. It takes only the server's address.")
    if "://" not in text and is_loopback(url):
        url = url.copy_with(scheme="http")
    return url.copy_with(path=re.sub(r"(/console|/mcp)?/*$", "", url.path), fragment=None)


def is_loopback(url: httpx.URL) -> bool:
    try:
        return ipaddress.ip_address(url.host).is_loopback
    except ValueError:
        return url.host == "localhost"


def without_key(text: str, key: str) -> str:
    return text.replace(key if len(key) >= SHORTEST_TELLING_KEY else f"Bearer {key}", "[key]")


def _pasted(variable: str) -> str:
    text = os.environ.get(variable, "").strip().strip(_INVISIBLE)
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTES else text
