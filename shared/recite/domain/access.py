"""Who is calling, and what they may do."""

from dataclasses import dataclass, replace
from typing import Literal, Self, get_args

from recite.domain.errors import Forbidden, NotFound

Scope = Literal["memory.read", "memory.write", "ingest", "query"]
ALL_SCOPES: frozenset[Scope] = frozenset(get_args(Scope))
DEFAULT_ACCOUNT = "default"


@dataclass(frozen=True)
class Caller:
    """All stored memory is found through `account`, so that is where a key bound to one peer is stopped.

    A use case admits such a key by going on with what `reaching` or `confined` returns. Any other is closed to it.
    """

    _account: str
    agent: str
    scopes: frozenset[Scope] = ALL_SCOPES
    key_id: str | None = None
    """None in open mode, which has no key."""
    key_name: str | None = None
    expires_at: int | None = None
    peer_id: str | None = None
    """The one peer that the key is bound to."""
    _admitted: bool = False

    @property
    def account(self) -> str:
        if self.peer_id is not None and not self._admitted:
            raise Forbidden("This key is bound to one peer, and this request needs a key for the whole account.")
        return self._account

    def reaches(self, peer_id: str) -> bool:
        return self.peer_id in (None, peer_id)

    def reaching(self, peer_id: str) -> Self:
        """For a use case that touches this peer alone. To a bound key, no other peer exists."""
        if not self.reaches(peer_id):
            raise NotFound("There is no such peer.")
        return self.confined()

    def confined(self) -> Self:
        """For a use case that itself leaves out whatever the key does not reach."""
        return replace(self, _admitted=True)

    def require(self, scope: Scope) -> None:
        if scope not in self.scopes:
            raise Forbidden(f"This key lacks the scope {scope}.")


class Admin:
    """Whoever showed the admin secret. Not a `Caller`, so no service that reads memory accepts one."""
