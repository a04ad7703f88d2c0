"""One data folder in which every kind of namespace is of the same size. It is kept for later runs."""

import base64
import shutil
from pathlib import Path

from benchmarks.cost.stack import Stack
from benchmarks.report import progress
from benchmarks.speed.calls import Call
from benchmarks.speed.loading import CACHE, CALLER, PooledEmbedder, grow_notes, loaded, note_texts, opened
from benchmarks.speed.texts import Texts
from recite.api.mem.notes import NewNote
from recite.api.mem.pools import NewPool
from recite.services.memory.view import MemoryView
from recite.services.notes.adding import add_pool_note
from recite.services.notes.collection import pool_collection
from recite.services.notes.pools import create_pool
from recite.services.runtime import Runtime
from recite.services.worker.compaction import compact
from recite.store.source_items import sources

POOL = "shared"
_PARAGRAPHS_A_SOURCE, _SENTENCES_A_PARAGRAPH = 250, 4


def everything(size: int) -> Path:
    """`size` notes, as many in a pool, a peer of that many passages and claims, and that many passages of sources."""
    folder, partial = CACHE / f"everything-{size}", CACHE / "everything-partial"
    if not folder.exists():
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(loaded("peer", size), partial)
        with opened(partial) as runtime:
            runtime.reader = None
            if runtime.embedder:
                runtime.embedder = PooledEmbedder(runtime.embedder)
            compact(runtime, grow_notes(runtime, size))
            _fill_pool(runtime, size)
            _fill_sources(runtime, size)
        partial.rename(folder)
    return folder


def ingest(name: str, data: bytes) -> Call:
    body = {"filename": name, "contentBase64": base64.b64encode(data).decode()}
    return Call("/v1/ingest/file", {}, body | {"dryRun": False, "idempotencyKey": f"benchmark-{name}"})


def _fill_pool(runtime: Runtime, size: int) -> None:
    create_pool(runtime, CALLER, NewPool(name=POOL))
    for text in progress(note_texts(size), "loading a pool"):
        add_pool_note(runtime, CALLER, POOL, NewNote(content=text))
    compact(runtime, pool_collection(runtime, CALLER, POOL).namespace)


def _fill_sources(runtime: Runtime, size: int) -> None:
    stack, texts, library = Stack(runtime), Texts("sources"), sources(CALLER.account)

    def paragraph() -> str:
        return " ".join(texts.note() for _ in range(_SENTENCES_A_PARAGRAPH))

    def passages() -> int:
        return runtime.replicas.read(library, lambda: MemoryView(runtime.model), lambda replica: len(replica.view))

    while (held := passages()) < size:
        stack.send(ingest(f"{held}.txt", "\n\n".join(paragraph() for _ in range(_PARAGRAPHS_A_SOURCE)).encode()))
