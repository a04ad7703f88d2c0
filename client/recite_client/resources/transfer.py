"""Exports and imports, as records. `recite export` and `recite import` do the same with files."""

from collections.abc import Iterable, Mapping
from typing import Any

from recite_client.binding import D, Resource, listing, operation
from recite_client.calls import Listing, Plan, fetch
from recite_client.paging import by_cursor
from recite_client.replies.transfer import ExportPage, Imported


class Transfer(Resource[D]):
    @listing
    def pages(self, *, peer: str | None = None) -> Listing[ExportPage]:
        """Before keeping a page's records, drop the last `discard` of those kept so far: they changed meanwhile."""
        return by_cursor("/v1/export", ExportPage, lambda page: ([page], page.next_cursor), {"peer_id": peer})

    @operation
    def restore(
        self, records: Iterable[Mapping[str, Any]], *, version: int, agent: str | None = None
    ) -> Plan[Imported]:
        """Adds a batch, with the `version` and `agent` of its export's header. Send again those past `done`."""
        return fetch("/v1/import", Imported, version=version, agent=agent, records=list(records))
