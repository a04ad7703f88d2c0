"""The job behind a write: it makes the messages searchable and derives their claims, in one commit."""

from itertools import pairwise

from recite.api.v1.messages import Failure
from recite.services.jobs.states import JobFailed, finish, unfinished_job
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
from recite.services.messages.transcript import find_write
from recite.services.runtime import Runtime
from recite.store.inbox_items import MESSAGE, MessageItem, WriteItem, inbox
from recite.store.job_items import JobItem
from recite.store.journal import settled_head
from recite.store.log import Change, read_head
from recite.store.memory_items import MentionItem, memory
from recite.store.table import read_prefix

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
        job = unfinished_job(runtime, started)
        if job is None:
            return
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
        # An erasure removes the write first, so this check keeps a late job from bringing it back.
        change.guarded.append(_require_write(runtime, job).check_unchanged())
        change.guarded += finish(runtime, job, "quarantined" if held else "succeeded", reason)

    write_memory(runtime, started.account, started.target, decide)


def _load(runtime: Runtime, job: JobItem) -> tuple[WriteItem, list[MessageItem]]:
    namespace = inbox(job.account, job.target)
    settled_head(runtime.table, namespace)
    rows = list(read_prefix(runtime.table, namespace.key(f"{MESSAGE}{job.id}#")))
    return _require_write(runtime, job), [MessageItem.of(row) for row in rows]


def _require_write(runtime: Runtime, job: JobItem) -> WriteItem:
    write = find_write(runtime, job)
    if write is None or write.awaits_event or read_head(runtime.table, inbox(job.account, job.target)).erasing:
        raise JobFailed("erased", "These messages were erased before they were processed.")
    return write
