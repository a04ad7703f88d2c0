"""Claims. A change names the `head_revision` that it read, which also makes it safe to repeat."""

import builtins
from collections.abc import Sequence

from recite_client.binding import D, Resource, listing, operation
from recite_client.calls import WORKSPACE, Listing, Plan, fetch, given, segment, send
from recite_client.paging import numbered
from recite_client.replies.base import Page, State, When
from recite_client.replies.claims import Claim, Correction, History, Representation, Withdrawn

CLAIMS = f"{WORKSPACE}/claims"


class Claims(Resource[D]):
    @operation
    def get(self, claim_id: str) -> Plan[Claim]:
        return send("GET", _path(claim_id), Claim)

    @operation
    def history(self, claim_id: str) -> Plan[builtins.list[History]]:
        return send("GET", f"{_path(claim_id)}/history", list[History])

    @listing
    def list(
        self,
        peer: str,
        *,
        state: State | Sequence[State] | None = None,
        session: str | None = None,
        agent_id: str | None = None,
    ) -> Listing[Claim]:
        """Latest first. By default those that are current or disputed."""
        return numbered(f"{CLAIMS}/list", Page[Claim], peer_id=peer, state=state, session_id=session, agent_id=agent_id)

    @operation
    def page(
        self,
        peer: str,
        number: int = 1,
        *,
        size: int | None = None,
        state: State | Sequence[State] | None = None,
        session: str | None = None,
        agent_id: str | None = None,
    ) -> Plan[Page[Claim]]:
        """One page of `list`, with the total."""
        filters = given(peer_id=peer, state=state, session_id=session, agent_id=agent_id)
        return fetch(f"{CLAIMS}/list", Page[Claim], page=number, page_size=size, **filters)

    @operation
    def search(
        self,
        peer: str,
        query: str,
        *,
        top_k: int | None = None,
        session: str | None = None,
        agent_id: str | None = None,
    ) -> Plan[Page[Claim]]:
        filters = given(peer_id=peer, session_id=session, agent_id=agent_id)
        return fetch(f"{CLAIMS}/query", Page[Claim], query=query, top_k=top_k, **filters)

    @operation
    def representation(self, peer: str) -> Plan[Representation]:
        """All the peer's current claims, in one reply."""
        return fetch(f"{WORKSPACE}/peers/{segment(peer)}/representation", Representation)

    @operation
    def correct(
        self,
        claim_id: str,
        content: str,
        *,
        head_revision: str,
        reason: str | None = None,
        valid_at: When | None = None,
    ) -> Plan[Correction]:
        """The new words were true all along, or since `valid_at`."""
        body = given(head_revision=head_revision, content=content, reason=reason, valid_at=valid_at)
        return send("PUT", _path(claim_id), Correction, body=body, repeatable=True)

    @operation
    def approve(self, claim_id: str, *, head_revision: str) -> Plan[Claim]:
        """Accepts a correction, or this side of a dispute."""
        return fetch(f"{_path(claim_id)}/approve", Claim, head_revision=head_revision)

    @operation
    def withdraw(self, claim_id: str, *, head_revision: str, reason: str | None = None) -> Plan[Withdrawn]:
        body = given(head_revision=head_revision, reason=reason)
        return send("DELETE", _path(claim_id), Withdrawn, body=body, repeatable=True)


def _path(claim_id: str) -> str:
    return f"{CLAIMS}/{segment(claim_id)}"
