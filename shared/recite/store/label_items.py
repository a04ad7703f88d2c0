"""The rows of an account's workspace, peers and sessions."""

from typing import Literal

from pynamodb.attributes import BooleanAttribute, UnicodeAttribute

from recite.store.item import Integer, Item, Json, OptionalInteger, OptionalText
from recite.store.keys import Namespace, account_partition, digest, ordered
from recite.store.table import Key

LabelKind = Literal["workspaces", "peers", "sessions"]
MEMBER = "peer#"
TURN = "write#"
# Makes every time since the year 1 positive, so that it sorts as text.
_BEFORE_1970 = 10**14


class LabelItem(Item):
    metadata = Json(default=dict)
    created_at = Integer()
    creator = OptionalText()
    """Of a session that a bound key made: the hash of its peer's label."""
    shared = BooleanAttribute(null=True)
    """Of a session with metadata: the account has put several peers in it, though they may have left since."""


def label_key(account: str, kind: LabelKind, label: str) -> Key:
    return Key(account_partition(account, kind), label)


def transcript(account: str, session: str) -> Namespace:
    """A session's peers and the order of its writes. `session` is the hash of its label."""
    return Namespace(account, "transcript", session)


class MemberItem(Item):
    peer_id = UnicodeAttribute()
    joined_at = OptionalInteger()
    """Set if the peer came in by its own key. To that key the session began then, with `metadata`."""
    metadata = Json(null=True)
    erasure = OptionalText()
    """The job that is erasing this peer's part of the session. Until it ends, the peer is neither in it nor let in."""


def member_key(account: str, session_id: str, peer_id: str) -> Key:
    return transcript(account, digest(session_id)).key(MEMBER + digest(peer_id))


class TurnItem(Item):
    """Points at a write, whose messages lie in its peer's inbox."""

    peer = UnicodeAttribute()
    event_id = UnicodeAttribute()
    size = Integer()
    dates = Json(null=True)
    """Of each message, where they differ. The earliest is in the key."""
    hidden = BooleanAttribute(default=False)

    def moments(self) -> list[tuple[int, int]]:
        """For each message, when it was said and written. Sorting by that gives the order of a session."""
        said_at, written = map(int, self.sk.removeprefix(TURN).split("#")[:2])
        return [(date, written) for date in self.dates or [said_at - _BEFORE_1970] * self.size]


def turn_key(account: str, session_id: str, said_at: int, written: int, event_id: str) -> Key:
    position = f"{ordered(said_at + _BEFORE_1970)}#{ordered(written)}"
    return transcript(account, digest(session_id)).key(f"{TURN}{position}#{event_id}")
