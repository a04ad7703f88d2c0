"""Discards an event that failed or was quarantined. It is gone at once, and an erasure then removes its text."""

from recite.api.v1.messages import Erasure
from recite.domain.access import Caller
from recite.domain.errors import RevisionConflict
from recite.services.jobs.removal import pointing_at
from recite.services.jobs.states import enqueue, new_job, send_wakeup
from recite.services.messages.events import require_job
from recite.services.messages.transcript import find_write
from recite.services.runtime import Runtime
from recite.services.sources.records import JOB as INGEST
from recite.services.sources.records import find_source
from recite.services.sources.removal import erase_source
from recite.store.clearing import while_open
from recite.store.contention import retry_on_conflict
from recite.store.inbox_items import inbox, seat
from recite.store.job_items import JobItem, stuck_key
from recite.store.journal import commit, settled_head
from recite.store.keys import digest
from recite.store.label_items import member_key, transcript
from recite.store.log import Change
from recite.store.table import Action, Delete


@retry_on_conflict
def discard_event(runtime: Runtime, caller: Caller, event_id: str) -> Erasure:
    caller.require("memory.write")
    job = require_job(runtime, caller, event_id)
    if job.status not in ("failed", "quarantined"):
        raise RevisionConflict(
            f"Only a failed or quarantined event can be discarded, and this one's status is {job.status}."
        )
    if job.kind not in ("messages", INGEST, "reindex"):
        raise RevisionConflict("An erasure cannot be discarded, because it would stay half done. Retry it.")
    removal = [job.delete_if_unchanged(), *map(Delete, (stuck_key(job.account, job.id), *job.peer_keys))]

    if job.kind == INGEST and find_source(runtime, job.account, job.id):
        # The event goes second, so a request that is cut short can be repeated.
        started = erase_source(runtime, caller, job.id).job
        runtime.table.transact(removal)
        return Erasure(event_id=started.id, status=started.status)

    erasure = new_job(runtime, job.account, "erase_event", job.target, event=job.id)
    erasure.peer = job.peer or (job.target if job.kind == "messages" else None)
    _commit(runtime, job, [*removal, *enqueue(runtime, erasure)])
    send_wakeup(runtime, erasure)
    return Erasure(event_id=erasure.id, status="queued")


def _commit(runtime: Runtime, job: JobItem, actions: list[Action]) -> None:
    """Applies `actions` as the job's write goes, if it has one. Its peer stays in the session."""
    said = inbox(job.account, job.target)
    head, write = settled_head(runtime.table, said), find_write(runtime, job)
    if write is None:
        runtime.table.transact(actions)
        return
    member = member_key(job.account, write.session_id, write.peer_id)
    change = Change(guarded=[*actions, write.delete_if_unchanged()])
    change.guarded.append(while_open(transcript(job.account, digest(write.session_id))))
    change.drop(*(key for key in pointing_at(said, write.serialize()) if key != member))
    change.put(seat(job.account, write.peer_id, write.session_id))
    commit(runtime.table, said, head, change, logged=False)
