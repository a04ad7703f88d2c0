"""Recall: the notes that matter for a query, from one collection or several."""

import numpy as np

from recite.api.mem.recall import MAX_POOLS, Recall, RecalledNote, RecallRequest, RecallWeights
from recite.api.paging import fill
from recite.domain.access import Caller
from recite.domain.errors import Invalid
from recite.domain.scoring import choose_weights
from recite.providers.model_files import MINILM
from recite.providers.reader.turning import turning
from recite.search.relevance import Query, relevance
from recite.search.vectors import Aim
from recite.services.notes.collection import Collection, Notes, pool_collection, read_collections
from recite.services.notes.present import load_notes
from recite.services.notes.ranking import rank
from recite.services.notes.reranking import rerank
from recite.services.notes.usage import record_recall
from recite.services.notes.view import NotesView
from recite.services.runtime import Runtime

NO_RERANKER = "preset=accuracy has no effect, because RECITE_EMBEDDER=none turns the reranker off."


def recall(runtime: Runtime, caller: Caller, request: RecallRequest, pool: str | None = None) -> Recall:
    """Search the caller's own notes, or `pool`, together with the pools that the request names."""
    caller.require("memory.read")
    if len(request.pools) > MAX_POOLS:
        raise Invalid(f"pools may name at most {MAX_POOLS} pools.")
    names = dict.fromkeys([pool, *request.pools])
    collections = [
        Collection(runtime, caller) if name is None else pool_collection(runtime, caller, name) for name in names
    ]
    weights = choose_weights(request.query, request.wi, request.wr, request.wrel)
    vector = runtime.embed_query(request.query)
    query = Query(request.query, vector, _aim(vector) if vector and runtime.model == MINILM else None)
    reranker = runtime.reranker if request.preset == "accuracy" else None
    notices = [NO_RERANKER] if request.preset == "accuracy" and reranker is None else []

    def look(opened: list[Notes]) -> Recall:
        now, views = runtime.clock(), [notes.view for notes in opened]
        allowed = [view.allowed(request.filter) for view in views]
        found = relevance(query, [(view.index, mask) for view, mask in zip(views, allowed, strict=True)])
        if reranker:
            found = rerank(reranker, request.query, opened, found)
        ranked = rank(views, allowed, found, request, weights, now)
        loaded = load_notes([(opened[each.view], each.note_id) for each in ranked], now)
        results, truncated = fill(
            RecalledNote(**vars(note), score=each.score, explain=each.explanation)
            for each, note in zip(ranked, loaded, strict=True)
        )
        for position, notes in enumerate(opened if request.touch else ()):
            if returned := [each.note_id for each in ranked[: len(results)] if each.view == position]:
                record_recall(notes, returned, now)
        return Recall(
            pool=pool,
            query=request.query,
            weights=RecallWeights(
                weightImportance=weights.importance, weightRecency=weights.recency, weightRelevance=weights.relevance
            ),
            results=results,
            count=len(results),
            truncated=truncated,
            warnings=notices + _warnings(views),
        )

    return read_collections(collections, look)


def _aim(vector: bytes) -> Aim:
    return Aim(turning("answer").halfway(vector), turning("question").rows)


def _warnings(views: list[NotesView]) -> list[str]:
    missing = sum(np.count_nonzero(view.index.alive & ~view.facts["embedded"]) for view in views if view.model)
    return (
        [f"{missing} notes have no vector from the present model, and match by keyword only. Run `recite reindex`."]
        if missing
        else []
    )
