"""Checks the claims that a write names. It reads rows and no view, as accepting a write has no search layer."""

from collections.abc import Collection, Iterator
from itertools import chain

from recite.domain.errors import NotFound
from recite.services.jobs.pointers import pending_jobs
from recite.services.runtime import Runtime
from recite.store.inbox_items import MESSAGE, MessageItem
from recite.store.job_items import JobPointer, busy_key
from recite.store.journal import settled_head
from recite.store.keys import Namespace
from recite.store.memory_items import claim_key, memory
from recite.store.table import Table, read_prefix


def require_claims(runtime: Runtime, said: Namespace, claim_ids: list[str]) -> None:
    """A claim that a receipt has promised counts too, since a peer's writes are derived in order."""
    if missing := _not_derived(runtime.table, said, claim_ids):
        # Its job may end between the two reads, so the claims are read once more.
        missing = _not_derived(runtime.table, said, missing - set(_promised(runtime.table, said)))
    if missing:
        place = min(map(claim_ids.index, missing))
        raise NotFound(f"replaces[{place}] is not a claim of this peer. Nothing was stored.")


def _not_derived(table: Table, said: Namespace, claim_ids: Collection[str]) -> set[str]:
    if not claim_ids:
        return set()
    derived = memory(said.account, said.label)
    settled_head(table, derived)
    keys = {claim_key(derived, name): name for name in claim_ids}
    return {keys[key] for key in keys.keys() - table.batch_get(list(keys)).keys()}


def _promised(table: Table, said: Namespace) -> Iterator[str]:
    busy = map(JobPointer.of, read_prefix(table, busy_key(said.account, said.label, "")))
    for job in chain(pending_jobs(table, said.account, said.label), busy):
        messages = map(MessageItem.of, read_prefix(table, said.key(f"{MESSAGE}{job.job_id}#")))
        yield from (message.claim_id for message in messages if message.claim_id)
