"""Whose memory a call is about."""

from recite.domain.access import Caller
from recite.domain.errors import Invalid, NotFound


def peer_of(caller: Caller, named: str | None) -> str:
    """There is no default, which would merge the memories of all users."""
    peer_id = named or caller.peer_id
    if peer_id is None:
        raise Invalid(
            "No peer is set, so nothing was read or stored. Ask the user to add ?peer=NAME to this MCP server's URL,"
            " or to use a key that has a peer_id."
        )
    if not caller.reaches(peer_id):
        raise NotFound("This key is bound to another peer than ?peer= names. Ask the user to take ?peer= off the URL.")
    return peer_id


def has_notes(caller: Caller) -> bool:
    """Notes and core memory are the agent's, and may speak of any peer, so a bound key sees none."""
    return caller.peer_id is None and "memory.read" in caller.scopes
