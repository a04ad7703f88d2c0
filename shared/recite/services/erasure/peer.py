"""The job that erases a peer, with its private sources."""

from recite.services.erasure.leftovers import remove_leftovers
from recite.services.erasure.session import disown
from recite.services.erasure.source import erase_private_sources
from recite.services.jobs.removal import erase_some
from recite.services.jobs.steps import Progress, in_stages, only_while, run_steps
from recite.services.runtime import Runtime
from recite.store.inbox_items import SEAT, SeatItem, inbox
from recite.store.job_items import JobItem
from recite.store.log import read_head
from recite.store.memory_items import memory
from recite.store.table import FIRST, LAST

SESSIONS_A_STEP = 100


def erase_peer(runtime: Runtime, job: JobItem) -> None:
    account, peer = job.account, job.target
    said = inbox(account, peer)

    def is_closed() -> bool:
        return read_head(runtime.table, memory(account, peer)).erasing

    def disown_sessions(progress: Progress) -> bool:
        page = runtime.table.query(said.pk, progress.pop("seat", SEAT) + FIRST, SEAT + LAST, limit=SESSIONS_A_STEP)
        for seat in map(SeatItem.of, page.rows):
            disown(runtime.table, account, seat.session_id, peer)
            progress["seat"] = seat.sk
        return page.more

    # A derivation commits only while its write exists. The writes go before the memory reopens, so none can be late.
    stages = in_stages(
        only_while(is_closed, disown_sessions),
        only_while(is_closed, lambda _: erase_private_sources(runtime, account, peer)),
        lambda _: erase_some(runtime, said, memory(account, peer)),
        lambda _: remove_leftovers(runtime),
    )
    run_steps(runtime, job, stages)
