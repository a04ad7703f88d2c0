"""One query route for peers, sessions and sources."""

from typing import Annotated

from fastapi import Body

from recite.api.v1.query import AnyQuery
from recite.api.v1.query_replies import ClassicResult, QueryResult
from recite.services.ask.query import run_query
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Here, Keyed
from recite.web.errors import V1Error

app = create_app("query", V1Error)


@app.post("/v1/query")
def query(runtime: Here, caller: Keyed, body: Annotated[AnyQuery, Body()]) -> QueryResult | ClassicResult:
    """Get cited evidence, context or a quoted answer. Without a peer or a session, it searches sources."""
    return run_query(runtime, caller, body)


handler = lambda_handler(app)
