"""Finds the writes that have only their pointer for the sweep. Read these before the account's open partition.

A write moves from here to there when it fails, and never back, so in that order none is missed.
"""

from collections.abc import Iterator

from recite.store.job_items import JobPointer, pending_key, write_id_prefix
from recite.store.table import LAST, Table, read_range

POINTERS_A_PAGE = 100


def pending_jobs(table: Table, account: str, peer: str | None = None) -> Iterator[JobPointer]:
    """All such writes of the account, or of the peer with that hash, and perhaps other unfinished jobs of theirs."""
    start = pending_key(account, write_id_prefix(account, peer))
    rows = read_range(table, start.pk, start.sk, start.sk + LAST, page_size=POINTERS_A_PAGE if peer else None)
    return (pointer for pointer in map(JobPointer.of, rows) if peer in (None, pointer.target))
