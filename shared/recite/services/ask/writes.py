"""A peer's writes that a reply lacks: those in progress, and those that failed."""

from collections.abc import Iterable
from typing import NamedTuple

from recite.services.jobs.pointers import pending_jobs
from recite.services.runtime import Runtime
from recite.store.job_items import JobPointer, busy_key, failed_key
from recite.store.keys import digest
from recite.store.table import LAST

MAX_POINTERS = 100


class MissingWrites(NamedTuple):
    in_progress: bool = False
    failed_at: int | None = None
    """When the latest failed write was said."""


def missing_writes(
    runtime: Runtime, account: str, peer_ids: Iterable[str], except_session: str | None = None
) -> MissingWrites:
    """Ask before reading, so that a write that finishes in between is reported, and never missed in silence."""
    in_progress, failed, excepted = False, [], except_session and digest(except_session)
    for peer in map(digest, peer_ids):
        pending = enumerate(pending_jobs(runtime.table, account, peer), 1)
        in_progress |= any(not excepted or each.session != excepted or n == MAX_POINTERS for n, each in pending)
        prefix = busy_key(account, peer, "")
        page = runtime.table.query(prefix.pk, prefix.sk, prefix.sk + LAST, limit=MAX_POINTERS)
        for pointer in map(JobPointer.of, page.rows):
            if pointer.address == failed_key(account, peer, pointer.job_id):
                failed.append(pointer.since)
            else:
                in_progress |= not excepted or pointer.session != excepted
        in_progress |= page.more
    return MissingWrites(in_progress, max(failed, default=None))
