"""The job behind a write: it makes the messages searchable and derives their claims, in one commit."""

from itertools import pairwise

from recite.api.v1.messages import Failure
from recite.services.jobs.states import JobFailed, finish
from recite.services.memory.comparing import compare
from recite.services.memory.echoing import link_claims, link_passages
from recite.services.memory.ledger import Ledger
from recite.services.memory.models import Models
from recite.services.memory.statements import attachments_of
from recite.services.memory.view import Memory, searched_text, write_memory
from recite.services.messages.late_turns import read_again, revise
from recite.services.messages.mentions import Derived, mentions_in, passages_in
from recite.services.messages.replacing import replaced_by, supersede
from recite.services.messages.surroundings import surroundings_of
from recite.services.runtime import Runtime
from recite.store.inbox_items import MESSAGE, MessageItem, WriteItem, inbox, write_key
from recite.store.job_items import JobItem
from recite.store.journal import settled_head
from recite.store.log import HEAD, Change, Head
from recite.store.memory_items import MentionItem, memory
from recite.store.table import Key, Row, read_prefix

NOT_COMPARED = "This write is too long for the reader to compare all its claims, so some changes may be missed."


def derive(runtime: Runtime, started: JobItem) -> None:
    namespace = memory(started.account, started.target)
    write, messages = _load(runtime, started)
    held = write.quarantine is not None
    passages = [passage for each in messages for passage in passages_in(runtime, namespace, write, each)]
    # Reading is slow, so it is done before the memory is locked, and once however often the commit is retried.
    around = surroundings_of(runtime, namespace, write, passages)
    derived = Derived([], []) if held else mentions_in(runtime, started, write, messages, around)
    revisions = [] if held or not messages else read_again(runtime, namespace, around)
    models = Models(runtime)
    for mention in derived.mentions:
        models.embed(searched_text(mention.speaker, mention.wording))
    for passage in passages:
        passage.by_reader = derived.by_reader and passage.role == "user"

    def decide(opened: Memory, change: Change) -> None:
        rows = runtime.table.batch_get([started.address, *_write_and_head(started)])
        if started.address not in rows or not (job := JobItem.of(rows[started.address])).unfinished:
            return
        # An erasure removes the write first, so this check keeps a late job from bringing it back.
        change.guarded.append(_require_write(job, rows).check_unchanged())
        ledger = Ledger(runtime, opened, change, write.peer_id, models.embed)
        mentions = [MentionItem.of(mention.serialize()) for mention in derived.mentions]
        for mention in mentions:
            ledger.put_mention(mention)
        revised = revise(ledger, revisions)
        replaced = replaced_by(ledger, write.replaces) if write.replaces and mentions else []
        compare(models, ledger, [each for each in (*mentions, *revised) if each.compared], without=replaced)
        if replaced:
            supersede(ledger, replaced, mentions[0])
        ledger.settle()
        if not held:
            order = {later.message_id or "": earlier.message_id or "" for earlier, later in pairwise(around.turns)}
            follower = [each for each in around.after[:1] if each.sk in opened.view.passage_slots]
            link_passages(models, ledger, [*passages, *follower], order)
            link_claims(models, ledger, ledger.new_bases)
        change.put(*passages, *([] if held else attachments_of(namespace, write)))
        job.result = {"claim_ids": list(dict.fromkeys(mention.claim_id for mention in mentions))}
        job.warnings = [*job.warnings, *derived.warnings, *([NOT_COMPARED] if models.exhausted else [])]
        reason = Failure(code="quarantined", message=write.quarantine, retryable=False) if write.quarantine else None
        change.guarded += finish(runtime, job, "quarantined" if held else "succeeded", reason)

    write_memory(runtime, started.account, started.target, decide)


def _load(runtime: Runtime, job: JobItem) -> tuple[WriteItem, list[MessageItem]]:
    """The write is read after its messages, because an erasure removes it before them."""
    table, namespace = runtime.table, inbox(job.account, job.target)

    def read() -> tuple[WriteItem, list[MessageItem], Head]:
        messages = list(map(MessageItem.of, read_prefix(table, namespace.key(f"{MESSAGE}{job.id}#"))))
        rows = table.batch_get(_write_and_head(job))
        return _require_write(job, rows), messages, _head(job, rows)

    write, messages, head = read()
    if head.journal or len(messages) < write.size:
        settled_head(table, namespace)
        write, messages, _ = read()
    return write, messages


def _write_and_head(job: JobItem) -> tuple[Key, Key]:
    namespace = inbox(job.account, job.target)
    return write_key(namespace, job.id), namespace.key(HEAD)


def _head(job: JobItem, rows: dict[Key, Row]) -> Head:
    key = _write_and_head(job)[1]
    return Head.of(rows[key]) if key in rows else Head.at(key)


def _require_write(job: JobItem, rows: dict[Key, Row]) -> WriteItem:
    row = rows.get(_write_and_head(job)[0])
    if row is None or (write := WriteItem.of(row)).awaits_event or _head(job, rows).erasing:
        raise JobFailed("erased", "These messages were erased before they were processed.")
    return write
