"""Restores labels, writes and events. A write stays out of every read until its event arrives."""

from recite.api.transfer.basics import BadRecord, Strict
from recite.api.transfer.peers import EventRecord, LabelRecord, MessageRecord, WriteRecord
from recite.api.transfer.records import Imported
from recite.api.v1.messages import Failure
from recite.services.jobs.states import enqueue, find_job, finish, new_job, send_wakeup
from recite.services.memory.comparing import compare
from recite.services.memory.echoing import link_claims, link_passages
from recite.services.memory.ledger import Ledger
from recite.services.memory.models import Models
from recite.services.memory.statements import attachments_of
from recite.services.memory.view import Memory, write_memory
from recite.services.messages.labels import labels_for_write
from recite.services.messages.mentions import passages_in
from recite.services.messages.repeats import sent_before
from recite.services.messages.transcript import failure_mark
from recite.services.transfer.blanking import BLANKED, blanked
from recite.services.transfer.import_call import ImportCall
from recite.store.contention import retry_on_conflict
from recite.store.counters import add_to
from recite.store.inbox_items import MESSAGE, MessageItem, WriteItem, inbox, message_key, write_key
from recite.store.job_items import JobItem
from recite.store.journal import commit, settled_head
from recite.store.keys import Namespace, digest
from recite.store.label_items import LabelItem, LabelKind, label_key
from recite.store.log import Change
from recite.store.memory_items import PASSAGE, ClaimPointer, PassageItem, claim_pointer_key, memory
from recite.store.table import LAST, Action, Table, read_prefix
from recite.text.metadata import mask_metadata

CLOCK_SKEW_MS = 60_000


@retry_on_conflict
def restore_label(call: ImportCall, records: list[LabelRecord]) -> Imported:
    (record,), table, account = records, call.runtime.table, call.caller.account
    kind: LabelKind = "peers" if record.kind == "peer" else "sessions"
    key = label_key(account, kind, record.id)
    if table.get(key):
        return call.tally(1, present=1)
    label = LabelItem.at(key, metadata=mask_metadata(record.metadata), created_at=record.created_at)
    table.transact([label.put_if_unchanged(), add_to(table, account, kind)])
    return call.tally(1, added=1)


@retry_on_conflict
def restore_write(call: ImportCall, records: list[WriteRecord | MessageRecord]) -> Imported:
    """The records belong to one write."""
    runtime, account, first = call.runtime, call.caller.account, records[0]
    namespace = inbox(account, digest(first.peer_id))
    head, change = settled_head(runtime.table, namespace), Change()
    write = WriteItem.find(runtime.table, write_key(namespace, first.event_id))
    is_new = write is None
    write = write or _new_write(call, first)
    messages = {message_key(namespace, r.event_id, r.position): r for r in records if isinstance(r, MessageRecord)}
    stored = runtime.table.batch_get(list(messages)) if messages and not is_new else {}
    # An id that the peer has used here already keeps leading to that message.
    id_hashes = (record.id_hash for record in messages.values() if record.id_hash)
    taken = set(sent_before(runtime.table, namespace, write.session_id, id_hashes))
    overwritten, added = 0, int(is_new)
    for key, record in messages.items():
        if record.position >= write.size:
            raise BadRecord(record, f"Its write has only {write.size} messages.")
        if key not in stored:
            require_own_claims(call, first.peer_id, {record.claim_id: record} if record.claim_id else {})
            message = MessageItem.at(
                key, said_at=write.date_of(record.position), **record.model_dump(exclude={"kind", "event_id"})
            )
            message.content = blanked(record.content)
            overwritten += message.content != record.content
            change.put(message)
            added += 1
            if message.id_hash and message.id_hash not in taken:
                taken.add(message.id_hash)
                change.put(write.index(namespace, message))
    if is_new:
        change.counts["written"] = max(write.written - head.counts.get("written", 0), 0)
        change.put(write.turn(namespace, hidden=True))
        change.guarded += labels_for_write(runtime, account, write.peer_id, write.session_id)
    if added:
        change.guarded.append(write.put_if_unchanged())
        commit(runtime.table, namespace, head, change, logged=False)
    tally = call.tally(len(records), added=added, present=len(records) - added)
    if overwritten:
        tally.notice(BLANKED, overwritten)
    return tally


def require_own_claims(call: ImportCall, peer_id: str, records: dict[str, Strict]) -> None:
    """`records` is by claim id. Such an id is unique in its account."""
    keys = [claim_pointer_key(call.caller.account, claim_id) for claim_id in records]
    for key, row in (call.runtime.table.batch_get(keys) if keys else {}).items():
        if ClaimPointer.of(row).peer != digest(peer_id):
            raise BadRecord(records[key.sk], f"The id {key.sk} belongs to a claim of another peer.")


def restore_event(call: ImportCall, records: list[EventRecord]) -> Imported:
    (record,), runtime, account = records, call.runtime, call.caller.account
    said = inbox(account, digest(record.peer_id))
    write, messages = _load(call.runtime.table, said, record)
    if not write.awaits_event:
        return call.tally(1, present=1)
    derived = record.status in ("succeeded", "quarantined")
    passages, whole = _passages(call, write, messages) if derived else ([], True)
    for passage in passages:
        passage.linked, passage.imported = record.linked, True
    models = Models(runtime)

    def decide(opened: Memory, change: Change) -> JobItem | None:
        # An erasure removes the write first, so committing with it keeps the import from bringing its words back.
        fresh = WriteItem.find(runtime.table, write.address)
        if fresh is None or not fresh.awaits_event:
            return None
        mentions = [mention for message in messages for mention in opened.view.mentions.of(message.id)]
        if mentions and record.status != "succeeded":
            raise BadRecord(record, "Claims cite this event, so it must have succeeded.")
        if not whole:
            change.put(*passages)
            change.guarded.append(fresh.check_unchanged())
            return None
        ledger, view = Ledger(runtime, opened, change, record.peer_id), opened.view
        ledger.revisit(mention.key for mention in mentions)
        # The file says how its own claims relate. How they relate to what the peer was told here is for the reader.
        merges = not view.passage_facts.values["imported"][view.passage_index.alive].all() and not write.quarantine
        if merges:
            compare(models, ledger, ledger.mentions(mention.key for mention in mentions))
        ledger.settle()
        if merges:
            link_claims(models, ledger, [mention.key for mention in mentions])
            link_passages(models, ledger, passages, {})
        change.put(*passages)
        if derived and not write.quarantine:
            change.put(*attachments_of(opened.namespace, write))
        # A job's row outlives the erasure of its write.
        job = find_job(runtime, account, record.event_id) or new_job(runtime, account, "messages", said.label)
        job.sk, job.created_at, job.warnings = record.event_id, record.created_at, record.warnings
        fresh.awaits_event = False
        turn = fresh.turn(said, hidden=record.status == "failed" or fresh.quarantine is not None)
        change.guarded += [fresh.put_if_unchanged(), turn.put(), *_status(call, job, record, write)]
        return job

    job = write_memory(runtime, account, said.label, decide)
    if job and job.unfinished:
        send_wakeup(runtime, job)
    return call.tally(int(whole), added=int(job is not None), present=int(whole and job is None))


def _new_write(call: ImportCall, record: WriteRecord | MessageRecord) -> WriteItem:
    runtime, account, peer = call.runtime, call.caller.account, digest(record.peer_id)
    if isinstance(record, MessageRecord):
        raise BadRecord(record, "Its write has no record before it.")
    job = find_job(runtime, account, record.event_id)
    if job and (job.kind, job.target) != ("messages", peer):
        raise BadRecord(record, f"The id {record.event_id} belongs to another event.")
    write = WriteItem.at(write_key(inbox(account, peer), record.event_id), **record.model_dump(exclude={"kind"}))
    # Undated messages are dated after the peer's last write, so that must not lie in the future.
    write.written = min(record.written, (runtime.clock() + CLOCK_SKEW_MS) * 1000)
    write.metadata, write.awaits_event = mask_metadata(record.metadata), True
    return write


def _load(table: Table, namespace: Namespace, record: EventRecord) -> tuple[WriteItem, list[MessageItem]]:
    settled_head(table, namespace)
    write = WriteItem.find(table, write_key(namespace, record.event_id))
    messages = [MessageItem.of(row) for row in read_prefix(table, namespace.key(f"{MESSAGE}{record.event_id}#"))]
    if write is None or len(messages) != write.size:
        raise BadRecord(record, "Its write, or one of that write's messages, has no record before it.")
    return write, messages


def _passages(call: ImportCall, write: WriteItem, messages: list[MessageItem]) -> tuple[list[PassageItem], bool]:
    """Those that are missing, as far as time allows, and whether that is all of them."""
    namespace = memory(call.caller.account, digest(write.peer_id))
    passages: list[PassageItem] = []
    for message in messages:
        if passages and call.out_of_time:
            return passages, False
        prefix = f"{PASSAGE}{message.id}#"
        if not call.runtime.table.query(namespace.pk, prefix, prefix + LAST, limit=1).rows:
            passages += passages_in(call.runtime, namespace, write, message)
    return passages, True


def _status(call: ImportCall, job: JobItem, record: EventRecord, write: WriteItem) -> list[Action]:
    if record.status == "queued":
        return enqueue(call.runtime, job)
    job.result = {"claim_ids": record.claim_ids}
    if record.status == "failed":
        failure = Failure(**dict(record.failure)) if record.failure else None
        return [*finish(call.runtime, job, "failed", failure), failure_mark(job, write, failed=True)]
    if write.quarantine:
        reason = Failure(code="quarantined", message=write.quarantine, retryable=False)
        return finish(call.runtime, job, "quarantined", reason)
    return finish(call.runtime, job, "succeeded")
