"""The workspace, and the peers and sessions in it."""

from collections.abc import Mapping
from typing import Any, Literal

from recite_client.binding import D, Resource, listing, operation
from recite_client.calls import WORKSPACE, Listing, Plan, fetch, given, segment, send
from recite_client.paging import numbered
from recite_client.replies.base import Page, Preset, When
from recite_client.replies.context import MemoryContext
from recite_client.replies.messages import Erasure, Message, Peer, Session, Workspace

PEERS = f"{WORKSPACE}/peers"
SESSIONS = f"{WORKSPACE}/sessions"


class Workspaces(Resource[D]):
    @operation
    def get(self) -> Plan[Workspace]:
        """`default`, the only one."""
        return fetch("/v1/workspaces", Workspace)

    @listing
    def list(self) -> Listing[Workspace]:
        return numbered("/v1/workspaces/list", Page[Workspace])


class Peers(Resource[D]):
    @operation
    def create(self, peer: str, *, metadata: Mapping[str, Any] | None = None) -> Plan[Peer]:
        """Or returns the one that exists. A write of messages also creates its peer."""
        return fetch(PEERS, Peer, id=peer, metadata=metadata)

    @operation
    def get(self, peer: str) -> Plan[Peer]:
        return send("GET", f"{PEERS}/{segment(peer)}", Peer)

    @operation
    def update(self, peer: str, *, metadata: Mapping[str, Any]) -> Plan[Peer]:
        """Replaces its metadata whole."""
        return send("PATCH", f"{PEERS}/{segment(peer)}", Peer, body={"metadata": metadata}, repeatable=True)

    @listing
    def list(self, *, prefix: str | None = None) -> Listing[Peer]:
        return numbered(f"{PEERS}/list", Page[Peer], prefix=prefix)

    @operation
    def page(self, number: int = 1, *, size: int | None = None, prefix: str | None = None) -> Plan[Page[Peer]]:
        """One page of `list`, with the total."""
        return fetch(f"{PEERS}/list", Page[Peer], page=number, page_size=size, prefix=prefix)

    @operation
    def message(self, peer: str, message_id: str) -> Plan[Message]:
        return send("GET", f"{PEERS}/{segment(peer)}/messages/{segment(message_id)}", Message)

    @operation
    def erase(self, peer: str) -> Plan[Erasure]:
        """For good. `events.wait` follows the erasure."""
        return send("DELETE", f"{PEERS}/{segment(peer)}", Erasure)


class Sessions(Resource[D]):
    @operation
    def create(self, session: str, *, metadata: Mapping[str, Any] | None = None) -> Plan[Session]:
        """Or returns the one that exists. A write of messages also creates its session."""
        return fetch(SESSIONS, Session, id=session, metadata=metadata)

    @operation
    def get(self, session: str) -> Plan[Session]:
        return send("GET", f"{SESSIONS}/{segment(session)}", Session)

    @listing
    def list(self, *, peer: str | None = None) -> Listing[Session]:
        return numbered(f"{SESSIONS}/list", Page[Session], peer_id=peer)

    @listing
    def messages(self, session: str) -> Listing[Message]:
        return numbered(f"{SESSIONS}/{segment(session)}/messages/list", Page[Message])

    @operation
    def context(
        self,
        session: str,
        peer: str,
        query: str | None = None,
        *,
        exclude_session: str | None = None,
        profile: bool | None = None,
        max_tokens: int | None = None,
        preset: Preset | None = None,
        as_of: When | None = None,
        sources: Literal["shared"] | None = None,
        source_metadata: Mapping[str, Any] | None = None,
    ) -> Plan[MemoryContext]:
        """The peer's evidence from this session alone."""
        params = given(
            peer=peer,
            q=query,
            exclude_session=exclude_session,
            profile=profile,
            max_tokens=max_tokens,
            preset=preset,
            as_of=as_of,
            sources=sources,
            source_metadata=source_metadata,
        )
        return send("GET", f"{SESSIONS}/{segment(session)}/context", MemoryContext, params=params)

    @operation
    def erase(self, session: str) -> Plan[Erasure]:
        """For good. `events.wait` follows the erasure."""
        return send("DELETE", f"{SESSIONS}/{segment(session)}", Erasure)
