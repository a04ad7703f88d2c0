"""Keys and accounts. These need a client whose `api_key` is the admin secret."""

from collections.abc import Sequence
from typing import Literal

from recite_client.binding import D, Resource, listing, operation
from recite_client.calls import Listing, Plan, given, segment, send
from recite_client.paging import by_cursor
from recite_client.replies.accounts import Account, AccountPage, ApiKey, IssuedKey, KeyPage, RevokedKey
from recite_client.replies.base import When
from recite_client.replies.messages import Erasure, Event

Scope = Literal["memory.read", "memory.write", "ingest", "query"] | str


class Keys(Resource[D]):
    @operation
    def issue(
        self,
        account: str,
        agent: str,
        *,
        scopes: Sequence[Scope],
        peer: str | None = None,
        name: str | None = None,
        expires_at: When | None = None,
    ) -> Plan[IssuedKey]:
        """With `peer`, the key reaches that peer alone."""
        body = given(account=account, agent=agent, scopes=scopes, peer_id=peer, name=name, expires_at=expires_at)
        return send("POST", "/admin/keys", IssuedKey, body=body)

    @listing
    def list(self, *, account: str | None = None) -> Listing[ApiKey]:
        return by_cursor("/admin/keys", KeyPage, lambda page: (page.items, page.next_cursor), {"account": account})

    @operation
    def rotate(self, key_id: str) -> Plan[IssuedKey]:
        return send("POST", f"/admin/keys/{segment(key_id)}/rotate", IssuedKey)

    @operation
    def revoke(self, key_id: str) -> Plan[RevokedKey]:
        return send("DELETE", f"/admin/keys/{segment(key_id)}", RevokedKey)


class Accounts(Resource[D]):
    @listing
    def list(self) -> Listing[Account]:
        return by_cursor("/admin/accounts", AccountPage, lambda page: (page.items, page.next_cursor), {})

    @operation
    def retain(self, account: str, days: int | None) -> Plan[Account]:
        """Erases sessions that have had no write for `days`. None keeps everything."""
        return send("PUT", _path(account), Account, body={"retention_days": days}, repeatable=True)

    @operation
    def erase(self, account: str) -> Plan[Erasure]:
        return send("DELETE", _path(account), Erasure)

    @operation
    def erasure(self, account: str, event_id: str) -> Plan[Event]:
        """How far `erase` has come."""
        return send("GET", f"{_path(account)}/events/{segment(event_id)}", Event)


def _path(account: str) -> str:
    return f"/admin/accounts/{segment(account)}"
