"""A job's row, which is also its outbox entry, and the rows by which unfinished jobs are found.

None of them holds user text, so they can outlive an erasure and still tell a poller how the job ended.
"""

from pynamodb.attributes import BooleanAttribute, UnicodeAttribute

from recite.store.item import Integer, Item, Json, OptionalInteger, OptionalText
from recite.store.keys import account_partition, digest, in_account, shared_partition
from recite.store.table import Key

PENDING_SHARDS = "0123456789abcdef"
PEER_DIGITS = 5


class JobItem(Item):
    account = UnicodeAttribute()
    kind = UnicodeAttribute()
    target = UnicodeAttribute()
    """A hash of what the job works on. Jobs with one target run one at a time."""
    peer = OptionalText()
    """The hash of the label of the peer that the job belongs to, where that is not `target`."""
    params = Json(default=dict)
    status = UnicodeAttribute(default="queued")
    attempts = Integer(default=0)
    created_at = Integer()
    updated_at = Integer()
    completed_at = OptionalInteger()
    result = Json(default=dict)
    warnings = Json(default=list)
    failure = Json(null=True)
    pending_only = BooleanAttribute(null=True)
    """It has no busy pointer, as its id leads to its pending one. An earlier release may safely drop this."""

    @property
    def id(self) -> str:
        return self.sk

    @property
    def unfinished(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def peer_keys(self) -> list[Key]:
        """Where `peer` finds the job until it has succeeded."""
        return [peer_job_key(self.account, self.peer, self.id)] if self.peer else []

    def belongs_to(self, peer: str) -> bool:
        return peer in (self.target, self.peer)


class JobPointer(Item):
    account = UnicodeAttribute()
    job_id = UnicodeAttribute()
    target = UnicodeAttribute()
    since = Integer()
    session = OptionalText()
    """For a write, the hash of its session's label."""


def job_key(account: str, job_id: str) -> Key:
    return Key(account_partition(account, "jobs"), job_id)


def open_partition(account: str) -> str:
    """Pointers to the account's jobs that have not succeeded, except those that are `pending_only`."""
    return account_partition(account, "open")


def busy_key(account: str, target: str, job_id: str) -> Key:
    return Key(open_partition(account), f"busy#{target}#{job_id}")


def failed_key(account: str, peer: str, job_id: str) -> Key:
    """Marks a failed write, with its date. It lies beside the peer's busy pointers, so that one query finds both."""
    return busy_key(account, peer, f"~{job_id}")


def peer_job_key(account: str, peer: str, job_id: str) -> Key:
    return Key(open_partition(account), f"peer#{peer}#{job_id}")


def stuck_key(account: str, job_id: str) -> Key:
    return Key(open_partition(account), f"stuck#{job_id}")


def pending_partition(shard: str) -> str:
    """Pointers to every account's unfinished jobs, for the sweep."""
    return shared_partition("pending", shard)


def write_id_prefix(account: str, peer: str | None = None) -> str:
    """How the id of a new write begins, so that one query finds an account's or a peer's pending pointers."""
    return digest(account)[0] + (digest(in_account(account, peer))[:PEER_DIGITS] if peer else "")


def pending_key(account: str, job_id: str) -> Key:
    return Key(pending_partition(job_id[0]), in_account(account, job_id))
