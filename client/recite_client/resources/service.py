"""The server itself, and the key's place in it."""

from typing import Any

from recite_client.binding import D, Resource, operation
from recite_client.calls import WORKSPACE, Plan, send
from recite_client.replies.accounts import Access
from recite_client.replies.messages import Event


class Service(Resource[D]):
    @operation
    def access(self) -> Plan[Access]:
        """The key's account, agent and scopes, and the peer that it is bound to."""
        return send("GET", "/v1/access", Access)

    @operation
    def health(self) -> Plan[dict[str, Any]]:
        return send("GET", "/mem/health", dict[str, Any])

    @operation
    def describe(self) -> Plan[dict[str, Any]]:
        """What `/mem` says of its own routes."""
        return send("GET", "/mem", dict[str, Any])

    @operation
    def reindex(self) -> Plan[Event]:
        """Embeds the account's memory again, after a change of model."""
        return send("POST", f"{WORKSPACE}/reindex", Event)
