"""The job that erases a peer."""

from recite.services.erasure.leftovers import remove_leftovers
from recite.services.jobs.removal import erase_some
from recite.services.jobs.steps import in_stages, run_steps
from recite.services.runtime import Runtime
from recite.store.inbox_items import inbox
from recite.store.job_items import JobItem
from recite.store.memory_items import memory


def erase_peer(runtime: Runtime, job: JobItem) -> None:
    # A derivation commits only while its write exists. The writes go before the memory reopens, so none can be late.
    namespaces = inbox(job.account, job.target), memory(job.account, job.target)
    run_steps(runtime, job, in_stages(lambda _: erase_some(runtime, *namespaces), lambda _: remove_leftovers(runtime)))
