"""The job that erases an account. Only its own row stays, to report that it succeeded."""

from typing import get_args

from recite.services.accounts.accounts import unlist_account
from recite.services.accounts.keys import revoke_some
from recite.services.erasure.leftovers import remove_leftovers
from recite.services.jobs.removal import erase_some
from recite.services.jobs.steps import in_stages, run_steps
from recite.services.runtime import Runtime
from recite.store.batches import apply_in_batches
from recite.store.blobs import blob_prefix
from recite.store.clearing import ROWS_A_PAGE, close
from recite.store.directory import next_namespace
from recite.store.job_items import JobItem, busy_key, pending_key
from recite.store.keys import Listing, account_partition
from recite.store.table import FIRST, LAST, Delete, key_of


def erase_account(runtime: Runtime, job: JobItem) -> None:
    run_steps(runtime, job, in_stages(lambda _: _erase_next(runtime, job), lambda _: _erase_copies(runtime, job)))


def _erase_next(runtime: Runtime, job: JobItem) -> bool:
    """Each step starts from the top, so it also catches what a request in flight wrote behind it.

    Keys go first and then jobs, which stops everything that could write: a job commits only while its row exists.
    """
    if revoke_some(runtime, job.account):
        return True
    # Its retention could start further jobs.
    unlist_account(runtime, job.account)
    if _empty(runtime, job, "jobs"):
        return True
    if found := next_namespace(runtime.table, job.account):
        close(runtime.table, found[1])
        erase_some(runtime, found[1])
        return True
    return any(_empty(runtime, job, name) for name in get_args(Listing) if name not in ("keys", "directory"))


def _empty(runtime: Runtime, job: JobItem, name: Listing) -> bool:
    own = {job.address, busy_key(job.account, job.target, job.id)}
    page = runtime.table.query(account_partition(job.account, name), FIRST, LAST, limit=ROWS_A_PAGE)
    keys = [key for key in map(key_of, page.rows) if key not in own]
    pending = [pending_key(job.account, key.sk) for key in keys if name == "jobs"]
    apply_in_batches(runtime.table, map(Delete, [*pending, *keys]))
    return bool(keys)


def _erase_copies(runtime: Runtime, job: JobItem) -> bool:
    runtime.blobs.delete_prefix(blob_prefix(job.account))
    return remove_leftovers(runtime)
