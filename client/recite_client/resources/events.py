"""Events, which follow a write, an erasure or a reindex to its end."""

from collections.abc import Sequence
from typing import Literal

from recite_client.binding import D, Resource, listing, operation
from recite_client.calls import WORKSPACE, Listing, Plan, segment, send
from recite_client.paging import numbered
from recite_client.polling import WAIT_SECONDS, until_final
from recite_client.replies.base import Page
from recite_client.replies.messages import Erasure, Event, ListedEvent, Message, QueueStatus

OpenStatus = Literal["queued", "running", "failed", "quarantined"]


class Events(Resource[D]):
    @operation
    def get(self, event_id: str) -> Plan[Event]:
        return send("GET", _path(event_id), Event)

    @operation
    def wait(self, event_id: str, seconds: float = WAIT_SECONDS) -> Plan[Event]:
        """The event once it is final, or as it is after `seconds`. Only `succeeded` means that the work is done."""
        return until_final(lambda: send("GET", _path(event_id), Event), lambda event: event.status, seconds)

    @listing
    def list(self, *, status: OpenStatus | Sequence[OpenStatus] | None = None) -> Listing[ListedEvent]:
        """Those that have not succeeded."""
        return numbered(f"{WORKSPACE}/events/list", Page[ListedEvent], status=status)

    @operation
    def counts(self) -> Plan[QueueStatus]:
        return send("GET", f"{WORKSPACE}/queue/status", QueueStatus)

    @listing
    def messages(self, event_id: str) -> Listing[Message]:
        return numbered(f"{_path(event_id)}/messages/list", Page[Message])

    @operation
    def retry(self, event_id: str) -> Plan[Event]:
        """Runs a failed event again."""
        return send("POST", f"{_path(event_id)}/retry", Event)

    @operation
    def release(self, event_id: str) -> Plan[Event]:
        """Runs a quarantined event."""
        return send("POST", f"{_path(event_id)}/release", Event)

    @operation
    def discard(self, event_id: str) -> Plan[Erasure]:
        """Erases a failed or quarantined event, and its text."""
        return send("DELETE", _path(event_id), Erasure)


def _path(event_id: str) -> str:
    return f"{WORKSPACE}/events/{segment(event_id)}"
