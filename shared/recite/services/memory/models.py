"""The models as one change to a memory uses them. Results are kept, because a lost race makes the change again."""

from functools import cache

from recite.domain.candidates import Span
from recite.providers.model_files import MINILM
from recite.providers.reader.port import Change
from recite.services.memory.view import searched_text
from recite.services.runtime import Runtime
from recite.store.memory_items import MentionItem

MAX_PAIRS = 5000
"""Keeps the largest write well inside the worker's time."""
VECTORS_A_PAIR = 4


class Models:
    def __init__(self, runtime: Runtime) -> None:
        self.reader, self.has_own_vectors = runtime.reader, runtime.model == MINILM
        self.embed, self.embed_query = cache(runtime.embed), cache(runtime.embed_query)
        self._changes: dict[tuple[str, str], Change] = {}
        self._echoes: dict[tuple[str, str], tuple[float, list[Span]]] = {}

    @property
    def exhausted(self) -> bool:
        vectors = self.embed_query.cache_info().currsize
        return len(self._changes) + len(self._echoes) + vectors / VECTORS_A_PAIR >= MAX_PAIRS

    def vector(self, item: MentionItem) -> bytes | None:
        return self.embed_query(searched_text(item.speaker, item.statement))

    def towards_earlier(self, item: MentionItem) -> bytes | None:
        return self.turned(self.vector(item))

    def turned(self, vector: bytes | None) -> bytes | None:
        return self.reader.towards_earlier(vector) if vector and self.reader and self.has_own_vectors else vector

    def change(self, earlier: str, later: str) -> Change | None:
        """None if the reader cannot judge the pair, like `echo`."""
        if (earlier, later) not in self._changes and self.reader and self._can_read(earlier, later):
            self._changes[earlier, later] = self.reader.change(earlier, later)
        return self._changes.get((earlier, later))

    def echo(self, claim: str, sentence: str) -> tuple[float, list[Span]] | None:
        if (claim, sentence) not in self._echoes and self.reader and self._can_read(claim, sentence):
            self._echoes[claim, sentence] = self.reader.echo(claim, sentence)
        return self._echoes.get((claim, sentence))

    def _can_read(self, *texts: str) -> bool:
        return self.reader is not None and not self.exhausted and all(map(self.reader.reads, texts))
