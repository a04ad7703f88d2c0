"""What a person needs to check memory: the events that are not through, their text, and the message behind a quote."""

from recite.api.v1.basics import Page, Paged, page_of
from recite.api.v1.messages import EventListing, ListedEvent, Message
from recite.domain.access import Caller
from recite.domain.errors import NotFound
from recite.services.messages.events import open_jobs, present_event, require_job
from recite.services.messages.labels import require_label
from recite.services.messages.transcript import find_write, load_messages
from recite.services.runtime import Runtime
from recite.store.inbox_items import WriteItem, inbox, message_key, write_key
from recite.store.job_items import JobItem
from recite.store.journal import settled_head
from recite.store.keys import digest
from recite.store.memory_items import PASSAGE, PassageItem, memory
from recite.store.table import LAST

NO_MESSAGE = "This peer has no such message."


def list_events(runtime: Runtime, caller: Caller, asked: EventListing) -> Page[ListedEvent]:
    caller.require("memory.read")
    wanted = [asked.status] if isinstance(asked.status, str) else asked.status
    jobs = [job for job in open_jobs(runtime, caller) if job.status in wanted]
    jobs.sort(key=lambda job: (job.created_at, job.id), reverse=True)
    shown = jobs[asked.start : asked.end]
    rows = runtime.table.batch_get([write_key(inbox(job.account, job.target), job.id) for job in shown])
    writes = {write.event_id: write for write in map(WriteItem.of, rows.values())}
    return page_of((_listed(job, writes.get(job.id)) for job in shown), len(jobs), asked)


def list_event_messages(runtime: Runtime, caller: Caller, event_id: str, asked: Paged) -> Page[Message]:
    caller.require("memory.read")
    job = require_job(runtime, caller, event_id)
    if job.status != "succeeded":
        # Such text is kept from readers. A key that could release it may see what it would release.
        caller.require("memory.write")
    namespace = inbox(job.account, job.target)
    settled_head(runtime.table, namespace)
    write = find_write(runtime, job)
    keys = [message_key(namespace, job.id, position) for position in range(write.size if write else 0)]
    return page_of(load_messages(runtime.table, keys[asked.start : asked.end]), len(keys), asked)


def get_message(runtime: Runtime, caller: Caller, peer_id: str, message_id: str) -> Message:
    caller.require("memory.read")
    caller = caller.reaching(peer_id)
    require_label(runtime, caller.account, "peers", peer_id)
    derived = memory(caller.account, digest(peer_id))
    settled_head(runtime.table, derived)
    # Messages are stored by their write. Passages are stored by message, and each names the write.
    first = derived.key(f"{PASSAGE}{message_id}#")
    rows = runtime.table.query(first.pk, first.sk, first.sk + LAST, limit=1).rows
    passage = next(map(PassageItem.of, rows), None)
    if passage is None or passage.held:
        raise NotFound(NO_MESSAGE)
    key = message_key(inbox(caller.account, derived.label), passage.event_id, passage.position)
    message = next(load_messages(runtime.table, [key]), None)
    if message is None:
        raise NotFound(NO_MESSAGE)
    return message


def _listed(job: JobItem, write: WriteItem | None) -> ListedEvent:
    peer_id, session_id = (write.peer_id, write.session_id) if write else (None, None)
    return ListedEvent(**dict(present_event(job)), peer_id=peer_id, session_id=session_id)
