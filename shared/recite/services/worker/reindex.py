"""The job that gives rows vectors from the present embedding model, and old claims kinds and echoes."""

from collections.abc import Callable
from functools import cache, partial

from recite.services.jobs.states import JobFailed
from recite.services.jobs.steps import Progress, run_steps
from recite.services.memory.models import Models
from recite.services.memory.view import searched_text, write_memory
from recite.services.runtime import Runtime
from recite.services.worker.enriching import enrich
from recite.store.contention import retry_on_conflict
from recite.store.directory import next_namespace
from recite.store.job_items import JobItem
from recite.store.journal import commit, settled_head
from recite.store.keys import Namespace
from recite.store.log import INDEXED, Change
from recite.store.memory_items import CLAIM, PASSAGE, ClaimItem, PassageItem
from recite.store.note_items import NOTE, NoteItem
from recite.store.table import FIRST, LAST, Row, key_of

ROWS_A_STEP = 40


def reindex(runtime: Runtime, job: JobItem) -> None:
    if runtime.model is None and runtime.reader is None:
        raise JobFailed("no_embedder", "RECITE_EMBEDDER is none, so there is no model to embed with.", retryable=True)
    run_steps(runtime, job, partial(_step, runtime, job.account))


def _step(runtime: Runtime, account: str, progress: Progress) -> bool:
    found = next_namespace(runtime.table, account, progress.get("finished", ""))
    if found is None:
        return False
    position, namespace = found
    if namespace.kind == "memory" and runtime.reader and progress.get("namespace") != position:
        models = Models(runtime)
        if count := write_memory(runtime, account, namespace.label, partial(enrich, runtime, models)):
            progress["done"] = progress.get("done", 0) + count
            return True
    after = progress["row"] if progress.get("namespace") == position else INDEXED
    # The cache makes a retry after a lost race quick.
    last, count = _embed_page(runtime, namespace, after, cache(runtime.embed))
    progress |= {"namespace": position, "row": last} if last else {"finished": position}
    progress["done"] = progress.get("done", 0) + count
    return True


@retry_on_conflict
def _embed_page(
    runtime: Runtime, namespace: Namespace, after: str, embed: Callable[[str], bytes | None]
) -> tuple[str | None, int]:
    """Returns the last row that it read, unless the namespace has no more, and how many it changed."""
    head, change = settled_head(runtime.table, namespace), Change()
    if head.erasing or runtime.model is None:
        return None, 0
    page = runtime.table.query(namespace.pk, after + FIRST, INDEXED + LAST, limit=ROWS_A_STEP)
    for item, text in filter(None, map(_embedded, page.rows)):
        if item.model != runtime.model:
            item.model, item.vectors = runtime.model, embed(text)
            change.put(item)
    if change.writes:
        commit(runtime.table, namespace, head, change)
    return key_of(page.rows[-1]).sk if page.more else None, len(change.writes)


def _embedded(row: Row) -> tuple[NoteItem | PassageItem | ClaimItem, str] | None:
    """A row that carries vectors, with the text that they are made from."""
    sk = key_of(row).sk
    if sk.startswith(NOTE):
        return (note := NoteItem.of(row)), note.content
    if sk.startswith(PASSAGE):
        return (passage := PassageItem.of(row)), searched_text(passage.speaker, passage.text)
    if sk.startswith(CLAIM):
        return (claim := ClaimItem.of(row)), searched_text(claim.speaker, claim.content)
    return None
