"""Recall, from an agent's own notes and from pools."""

from typing import Annotated

from fastapi import Depends, Query

from recite.api.fields import Preset, QueryText
from recite.api.mem.recall import DEFAULT_RESULTS, MAX_RESULTS, Recall, RecallRequest, pool_names
from recite.api.paging import clamp
from recite.services.notes.recall import recall
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Agent, Here
from recite.web.mem_params import Filter, Limit

app = create_app("recall")

Weight = Annotated[float | None, Query(ge=0, le=1, allow_inf_nan=False)]


async def _request(
    q: QueryText,
    wanted: Filter,
    wi: Weight = None,
    wr: Weight = None,
    wrel: Weight = None,
    limit: Limit = None,
    pools: Annotated[str, Query(description="Pools to search as well, separated by commas.")] = "",
    pool: Annotated[
        tuple[str, ...], Query(description="A pool to search as well, whatever its name. Repeatable.")
    ] = (),
    touch: Annotated[bool, Query(description="Whether the results count as recalled.")] = True,
    explain: Annotated[bool, Query(description="Whether to show each score's parts.")] = False,
    preset: Annotated[Preset, Query(description="`accuracy` reranks the best matches, and is slower.")] = "efficient",
) -> RecallRequest:
    count = clamp(limit, DEFAULT_RESULTS, MAX_RESULTS)
    names = tuple(dict.fromkeys([*pool_names(pools), *filter(None, pool)]))
    return RecallRequest(q, wi, wr, wrel, count, wanted, names, touch, explain, preset)


Asked = Annotated[RecallRequest, Depends(_request)]


@app.get("/mem/recall")
def recall_notes(runtime: Here, caller: Agent, request: Asked) -> Recall:
    """Find your notes by keyword and meaning, ranked by importance, recency and relevance."""
    return recall(runtime, caller, request)


@app.get("/mem/pools/{name}/recall")
def recall_pool(runtime: Here, caller: Agent, name: str, request: Asked) -> Recall:
    """Recall from a pool."""
    return recall(runtime, caller, request, name)


handler = lambda_handler(app)
