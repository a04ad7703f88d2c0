"""The job that erases a discarded event's messages, and the passages that were held of them."""

from functools import partial

from recite.services.erasure.evidence import ROWS_A_STEP
from recite.services.erasure.leftovers import remove_leftovers
from recite.services.jobs.steps import in_stages, run_steps
from recite.services.memory.view import Memory, write_memory
from recite.services.runtime import Runtime
from recite.store.batches import apply_in_batches
from recite.store.inbox_items import MESSAGE, MessageItem, inbox
from recite.store.job_items import JobItem
from recite.store.keys import Namespace
from recite.store.log import Change
from recite.store.memory_items import PASSAGE, memory
from recite.store.table import Delete, read_prefix


def erase_event(runtime: Runtime, job: JobItem) -> None:
    said = inbox(job.account, job.target)
    stages = in_stages(
        lambda _: _erase_messages(runtime, said, job.params["event"]),
        lambda _: remove_leftovers(runtime, said, memory(job.account, job.target)),
    )
    run_steps(runtime, job, stages)


def _erase_messages(runtime: Runtime, said: Namespace, event_id: str) -> bool:
    """The messages lead to their passages, so they go last."""
    messages = [MessageItem.of(row) for row in read_prefix(runtime.table, said.key(f"{MESSAGE}{event_id}#"))]
    if not messages:
        return False
    if write_memory(runtime, said.account, said.label, partial(_forget_passages, messages)):
        return True
    apply_in_batches(runtime.table, (Delete(message.address) for message in messages))
    return False


def _forget_passages(messages: list[MessageItem], opened: Memory, change: Change) -> bool:
    prefixes = tuple(f"{PASSAGE}{message.id}#" for message in messages)
    rows = [key for key in opened.view.passage_slots if key.startswith(prefixes)]
    rows += (echo.key for message in messages for echo in opened.view.echoes.of(message.id))
    change.drop(*map(opened.namespace.key, rows[:ROWS_A_STEP]))
    return bool(rows)
