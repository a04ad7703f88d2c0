"""Core memory: values that an agent reads by key."""

from recite_client.binding import D, Resource, listing, operation
from recite_client.calls import Listing, Plan, locate, send
from recite_client.paging import by_cursor
from recite_client.replies import core

LARGEST_PAGE = 100


class Core(Resource[D]):
    @operation
    def get(self, key: str) -> Plan[core.Core]:
        path, named = _entry(key)
        return send("GET", path, core.Core, params=named)

    @operation
    def set(self, key: str, value: str, *, if_match: str | int | None = None) -> Plan[core.Core]:
        """`if_match` is the etag that you read, or 0 to write only if the key is absent."""
        path, named = _entry(key)
        return send("PUT", path, core.Core, params=named, body={"value": value}, headers={"If-Match": if_match})

    @operation
    def delete(self, key: str, *, purge: bool = False, if_match: str | int | None = None) -> Plan[core.DeletedCore]:
        """`purge` also erases its history."""
        path, named = _entry(key)
        params, headers = {**named, "purge": purge or None}, {"If-Match": if_match}
        return send("DELETE", path, core.DeletedCore, params=params, headers=headers)

    @listing
    def list(self) -> Listing[core.Core]:
        return by_cursor("/mem/core", core.CorePage, lambda page: (page.entries, page.next_cursor), {})

    @listing
    def history(self, key: str) -> Listing[core.CoreChange]:
        """Latest first."""
        path, named = _entry(key, "/history")
        params = {**named, "limit": LARGEST_PAGE}
        return by_cursor(path, core.CoreHistory, lambda page: (page.history, page.next_cursor), params)


def _entry(key: str, below: str = "") -> tuple[str, dict[str, str]]:
    return locate(key, path=f"/mem/core/{{}}{below}", query_path=f"/mem/core-entry{below}", parameter="key")
