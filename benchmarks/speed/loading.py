"""Data folders of each size, loaded through the services and kept for later runs."""

import re
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from tqdm import tqdm

from benchmarks.speed.texts import THINGS, WORDS_FILE, Texts
from recite.api.mem.notes import NewNote
from recite.api.v1.messages import NewMessages
from recite.api.v1.new_message import NewMessage
from recite.domain.access import DEFAULT_ACCOUNT, Caller
from recite.providers.embedder import Embedder
from recite.services.jobs.states import find_job
from recite.services.memory.view import MemoryView, read_memory
from recite.services.messages.accept import add_messages
from recite.services.messages.derive import derive
from recite.services.notes.adding import add_notes
from recite.services.notes.collection import Collection
from recite.services.notes.view import NotesView
from recite.services.runtime import Runtime
from recite.services.settings import Settings
from recite.services.worker.compaction import compact
from recite.store import snapshots
from recite.store.keys import Namespace, digest
from recite.store.memory_items import memory
from recite.text.passages import passages
from recite_local.backends import open_folder, open_sqlite
from recite_local.memory_queue import MemoryQueue
from recite_local.models import with_models
from recite_tooling.paths import TOOLS

NAME = "bench"
"""Of the agent, and of the peer."""
CALLER = Caller(DEFAULT_ACCOUNT, NAME)
SIZES = (1_000, 10_000, 50_000, 100_000)
# A snapshot of another layout would be passed over, and each cold start would time a rebuild.
_LAYOUTS = f"{snapshots.VERSION} {NotesView(None).layout} {MemoryView(None).layout}"
_RECIPE = digest(f"{_LAYOUTS} {WORDS_FILE.read_text()}")[:12]
CACHE = TOOLS / "bench" / _RECIPE
_NOTES_A_WRITE, _MESSAGES_A_SESSION = 50, 25
_VECTORS_A_THING = 30
_THING = re.compile("|".join(THINGS))


@cache
class PooledEmbedder:
    """Gives each passage the real vector of another text about the same thing, which spares minutes of embedding."""

    def __init__(self, real: Embedder) -> None:
        self.name = real.name
        pool = Texts("pool")
        self._vectors = {
            thing: [real.embed_query(pool.note(thing)) for _ in range(_VECTORS_A_THING)] for thing in THINGS
        }

    def embed(self, text: str) -> bytes:
        return b"".join(map(self.embed_query, passages(text)))

    def embed_query(self, text: str) -> bytes:
        named, chance = _THING.search(text), zlib.crc32(text.encode())
        thing = named[0] if named else THINGS[chance // _VECTORS_A_THING % len(THINGS)]
        return self._vectors[thing][chance % _VECTORS_A_THING]


@contextmanager
def opened(folder: Path) -> Iterator[Runtime]:
    settings = with_models(Settings.from_env({}))
    with closing(open_sqlite(folder)) as table:
        yield Runtime(settings, table, MemoryQueue(), blobs=open_folder(folder))


def note_texts(count: int) -> list[str]:
    """Distinct, and the same at the start of every size."""
    source, found = Texts("notes"), dict[str, None]()
    while len(found) < count:
        found[source.note()] = None
    return list(found)


def loaded(kind: str, size: int) -> Path:
    """A folder with `size` notes, or with a peer of that many passages and claims. Each grows from the one before."""
    folder, partial = CACHE / f"{kind}-{size}", CACHE / f"{kind}-partial"
    if not folder.exists():
        smaller = [loaded(kind, each) for each in SIZES if each < size]
        shutil.rmtree(partial, ignore_errors=True)
        if smaller:
            shutil.copytree(smaller[-1], partial)
        with opened(partial) as runtime:
            # The reader would take hours over this many messages. Without it, each statement becomes a claim.
            runtime.reader = None
            if runtime.embedder:
                runtime.embedder = PooledEmbedder(runtime.embedder)
            compact(runtime, _GROW[kind](runtime, size))
        partial.rename(folder)
    return folder


def grow_notes(runtime: Runtime, size: int) -> Namespace:
    contents, held = note_texts(size), Collection(runtime, CALLER).read(lambda notes: len(notes.view.slots))
    for start in tqdm(range(held, size, _NOTES_A_WRITE), f"loading {size} notes", leave=False):
        batch = contents[start : start + _NOTES_A_WRITE]
        add_notes(runtime, CALLER, [NewNote(content=text, importance=3 + len(text) % 6) for text in batch])
    return Collection(runtime, CALLER).namespace


def _grow_peer(runtime: Runtime, size: int) -> Namespace:
    def items() -> int:
        return read_memory(
            runtime, CALLER.account, digest(NAME), lambda peer: len(peer.view.passage_slots) + len(peer.view.claims)
        )

    with tqdm(desc=f"loading a peer of {size}", total=size, leave=False) as bar:
        while (held := items()) < size:
            bar.update(held - bar.n)
            source = Texts(f"session {held}")
            said = [
                NewMessage(role="assistant" if turn % 2 else "user", content=source.message())
                for turn in range(_MESSAGES_A_SESSION)
            ]
            receipt = add_messages(runtime, CALLER, f"session-{held}", NewMessages(peer_id=NAME, messages=said))
            if job := find_job(runtime, CALLER.account, receipt.event_id):
                derive(runtime, job)
    return memory(CALLER.account, digest(NAME))


_GROW: dict[str, Callable[[Runtime, int], Namespace]] = {"notes": grow_notes, "peer": _grow_peer}
