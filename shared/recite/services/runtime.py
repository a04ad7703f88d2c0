"""What one running instance has: its settings, its connections and its caches."""

import time
from collections.abc import Callable
from functools import cached_property

from recite.domain.errors import Unavailable
from recite.providers.embedder import Embedder, load_embedder
from recite.providers.language.choice import load_language_model
from recite.providers.reader.loading import load_reader
from recite.providers.reader.port import Reader
from recite.providers.reranker import Reranker, load_reranker
from recite.services.rate_limit import RateLimit
from recite.services.settings import Settings
from recite.services.telemetry import log_failure
from recite.store.blobs import Blobs, S3Blobs
from recite.store.ids import Ids
from recite.store.keys import Namespace, digest
from recite.store.queue import Queue, Wakeup
from recite.store.replicas import Replicas
from recite.store.snapshots import Snapshots
from recite.store.table import Table


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Runtime:
    def __init__(
        self,
        settings: Settings,
        table: Table,
        queue: Queue,
        clock: Callable[[], int] = now_ms,
        blobs: Blobs | None = None,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.settings = settings
        self.table = table
        self.queue = queue
        self.clock = clock
        self.sleep = sleep
        self.blobs = blobs or S3Blobs(settings.bucket)
        self.snapshots = Snapshots(self.blobs, self._request_compaction, log_failure)
        self.replicas = Replicas(table, self.snapshots, settings.budget, settings.max_items)
        self.rate_limit = RateLimit(settings.rate_limit, clock)
        self.note_ids = Ids(table, "notes")
        self.link_ids = Ids(table, "links")
        self.change_ids = Ids(table, "changes")
        self.language_model = load_language_model(settings.language_model) if settings.language_model else None

    @cached_property
    def embedder(self) -> Embedder | None:
        """Loaded on first use, because only some functions have the search layer."""
        return load_embedder(self.settings.embedder, self.settings.models)

    @cached_property
    def reranker(self) -> Reranker | None:
        """Loaded on first use. Keyword-only recall runs no model, so it has none."""
        return None if self.settings.embedder == "none" else load_reranker(self.settings.models)

    @cached_property
    def reader(self) -> Reader | None:
        """Loaded on first use, like the others."""
        return load_reader(self.settings.reader_models) if self.settings.reader_models else None

    @property
    def model(self) -> str | None:
        """The name of the model whose vectors this instance writes and compares."""
        return self.embedder.name if self.embedder else None

    def embed(self, text: str) -> bytes | None:
        return self.embedder.embed(text) if self.embedder else None

    def embed_query(self, text: str) -> bytes | None:
        return self.embedder.embed_query(text) if self.embedder else None

    def send(self, wakeup: Wakeup) -> None:
        """A wakeup that cannot be sent fails no request: the sweep, or the log's growth, will send it again."""
        try:
            self.queue.send(wakeup)
        except Unavailable as error:
            log_failure(error)

    def _request_compaction(self, namespace: Namespace) -> None:
        self.send(Wakeup(namespace.account, "", digest(namespace.pk), (namespace.kind, namespace.label)))
