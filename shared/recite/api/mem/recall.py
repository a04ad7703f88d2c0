"""A recall as callers ask for it and receive it."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from recite.api.fields import Preset, only_when_set
from recite.api.mem.notes import Note
from recite.domain.filters import NoteFilter

DEFAULT_RESULTS = 20
MAX_RESULTS = 100
MAX_POOLS = 20


def pool_names(listed: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in listed.split(",") if name.strip())


@dataclass(frozen=True)
class RecallRequest:
    query: str
    wi: float | None = None
    wr: float | None = None
    wrel: float | None = None
    limit: int = DEFAULT_RESULTS
    filter: NoteFilter = field(default_factory=NoteFilter)
    pools: tuple[str, ...] = ()
    touch: bool = True
    explain: bool = False
    preset: Preset = "efficient"


class RecallWeights(BaseModel):
    weightImportance: float
    weightRecency: float
    weightRelevance: float


class Explanation(BaseModel):
    """The score is the three factors times their weights, plus `spread`, minus `demotion`.

    A note with no match of its own has `relevance` 0, and then its importance and recency add nothing. `keyword` and
    `meaning` make up `relevance`, together with the reranker's judgement under the `accuracy` preset. `via` is the id
    of the note that `spread` came from.
    """

    importance: float = 0
    recency: float = 0
    relevance: float = 0
    keyword: float = 0
    meaning: float = 0
    spread: float = 0
    demotion: float = 0
    via: int | None = None


class RecalledNote(Note):
    score: float
    explain: Explanation | None = only_when_set()


class Recall(BaseModel):
    pool: str | None = only_when_set()
    query: str
    weights: RecallWeights
    results: list[RecalledNote]
    count: int
    truncated: bool | None = only_when_set()
    warnings: list[str] | None = only_when_set()
