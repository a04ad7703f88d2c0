"""Core memory: values that an agent reads by key."""

from urllib.parse import quote

from recite_client.binding import D, Resource, listing, operation
from recite_client.calls import Listing, Plan, send
from recite_client.errors import InvalidArgument
from recite_client.paging import by_cursor
from recite_client.replies import core

LARGEST_PAGE = 100


class Core(Resource[D]):
    @operation
    def get(self, key: str) -> Plan[core.Core]:
        return send("GET", _path(key), core.Core)

    @operation
    def set(self, key: str, value: str, *, if_match: str | int | None = None) -> Plan[core.Core]:
        """`if_match` is the etag that you read, or 0 to write only if the key is absent."""
        return send("PUT", _path(key), core.Core, body={"value": value}, headers={"If-Match": if_match})

    @operation
    def delete(self, key: str, *, purge: bool = False, if_match: str | int | None = None) -> Plan[core.DeletedCore]:
        """`purge` also erases its history."""
        params, headers = {"purge": purge or None}, {"If-Match": if_match}
        return send("DELETE", _path(key), core.DeletedCore, params=params, headers=headers)

    @listing
    def list(self) -> Listing[core.Core]:
        return by_cursor("/mem/core", core.CorePage, lambda page: (page.entries, page.next_cursor), {})

    @listing
    def history(self, key: str) -> Listing[core.CoreChange]:
        """Latest first."""
        path, params = f"{_path(key)}/history", {"limit": LARGEST_PAGE}
        return by_cursor(path, core.CoreHistory, lambda page: (page.history, page.next_cursor), params)


def _path(key: str) -> str:
    """A key can hold what a label cannot. Its dots are escaped too, or `..` would be taken for a step up."""
    if not key or key.endswith("/history"):
        raise InvalidArgument(f"{key!r} cannot be a core key: it must not be empty, nor end in /history.")
    try:
        return f"/mem/core/{quote(key, safe='').replace('.', '%2E')}"
    except UnicodeEncodeError:
        raise InvalidArgument("The core key is not valid UTF-8.") from None
