"""The server's URL and a key, given or from the environment, as people paste them.

It imports no HTTP library, because `recite hook` has no time to load one.
"""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit, urlunsplit

from recite_client.errors import Misconfigured

DEFAULT_URL = "http://127.0.0.1:3300"
# A shorter key, such as `secret`, can be a word of any message.
SHORTEST_TELLING_KEY = 8
# A shorter one, such as `recite-staging`, can be part of a host name.
SHORTEST_RANDOM_KEY = 24
_INVISIBLE = "\ufeff\u200b"
_QUOTES = ('""', "''", "``", "“”", "‘’", "<>")


@dataclass(frozen=True)
class Connection:
    url: str
    key: str = field(repr=False)

    def quoted(self, text: str) -> str:
        """Words from the other end, which may have echoed the request."""
        return without_key(text, self.key)


def read_key(variable: str = "RECITE_API_KEY", given: str | None = None) -> str:
    text, name = (os.environ.get(variable, ""), variable) if given is None else (given, "api_key")
    key = re.sub(r"(?i)^(authorization:\s*)?bearer\s+", "", _pasted(text))
    if not key:
        wanted = "the admin secret" if variable == "RECITE_ADMIN_KEY" else "your key"
        raise Misconfigured(f"Set {name} to {wanted}. RECITE_URL names the server, {DEFAULT_URL} by default.")
    if not key.isprintable():
        raise Misconfigured(f"{name} holds a line break or another character that no key has. Paste it again.")
    return key


def read_url(key: str, given: str | None = None) -> str:
    """No message quotes the value, which may be a secret in the wrong place."""
    text, name = (os.environ.get("RECITE_URL", ""), "RECITE_URL") if given is None else (given, "url")
    text = _pasted(text) or DEFAULT_URL
    if text == key or (len(key) >= SHORTEST_RANDOM_KEY and key in text):
        raise Misconfigured(f"{name} holds your key. It takes only the server's address.")
    try:
        url = urlsplit(text if "://" in text else f"https://{text}")
        host, port = (url.hostname or "").encode("idna").decode(), url.port
        path = quote(re.sub(r"(/console|/mcp|/mcp/agent)?/*$", "", url.path), safe="/%:@!$&'()*+,;=")
    except ValueError:
        malformed = f"{name} is not a URL: its host or port is malformed. Write it like {DEFAULT_URL}."
        raise Misconfigured(malformed) from None
    if url.scheme not in ("http", "https") or not re.fullmatch(r"[\w:-]{1,63}(\.[\w-]{1,63})*\.?", host):
        raise Misconfigured(f"{name} needs http:// or https:// and a host name, like {DEFAULT_URL}.")
    if "@" in url.netloc or url.query:
        raise Misconfigured(f"{name} must hold no user name, password or query. It takes only the server's address.")
    scheme = "http" if "://" not in text and is_loopback(host) else url.scheme
    address = (f"[{host}]" if ":" in host else host) + ("" if port is None else f":{port}")
    return urlunsplit((scheme, address, path, "", ""))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def may_use_proxy(url: str) -> bool:
    """A proxy cannot reach this machine's loopback, and would see the key."""
    parts = urlsplit(url)
    return parts.scheme == "https" or not is_loopback(parts.hostname or "")


def without_key(text: str, key: str) -> str:
    return text.replace(key if len(key) >= SHORTEST_TELLING_KEY else f"Bearer {key}", "[key]")


def _pasted(text: str) -> str:
    text = text.strip().strip(_INVISIBLE)
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTES else text
