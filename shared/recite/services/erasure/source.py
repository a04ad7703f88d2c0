"""Erases a source. The peers that it was attached to hold only its id."""

from recite.services.erasure.evidence import forget_passages
from recite.services.erasure.leftovers import remove_leftovers
from recite.services.jobs.steps import in_stages, run_steps
from recite.services.memory.view import Memory, write_sources
from recite.services.runtime import Runtime
from recite.services.sources.records import find_source
from recite.store.blobs import upload_key
from recite.store.inbox_items import idempotency_key
from recite.store.job_items import JobItem
from recite.store.keys import digest
from recite.store.log import Change
from recite.store.source_items import published_key, source_blobs, sources
from recite.store.table import Delete


def erase_source(runtime: Runtime, job: JobItem) -> None:
    account, source_id = job.account, job.result["source_id"]

    def unindex(memory: Memory, change: Change) -> bool:
        change.drop(published_key(account, source_id))
        return forget_passages(digest(source_id), memory, change)

    stages = in_stages(
        lambda _: write_sources(runtime, account, unindex),
        lambda _: _remove_record(runtime, account, source_id),
        lambda _: remove_leftovers(runtime, sources(account)),
    )
    run_steps(runtime, job, stages)


def _remove_record(runtime: Runtime, account: str, source_id: str) -> bool:
    if source := find_source(runtime, account, source_id):
        runtime.blobs.delete_prefix(source_blobs(account, source_id))
        runtime.blobs.delete_prefix(upload_key(account, source.upload_id or source_id))
        replay = [idempotency_key(account, source.idempotency)] if source.idempotency else []
        runtime.table.transact([Delete(key) for key in (source.address, *replay)])
    return False
