"""What the API says about itself, an agent's statistics, and the 404 for every path that no other function owns."""

from typing import Any

from fastapi import Response

from recite.services.notes import stats
from recite.web import description
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Agent, Here

app = create_app("discovery")


@app.get("/mem")
def describe() -> dict[str, Any]:
    """Describe this API, well enough for an agent to use it unaided."""
    return description.describe_mem()


@app.head("/mem/health", include_in_schema=False)
@app.get("/mem/health")
def health() -> dict[str, str | int]:
    """Say that the service is up."""
    # Probes written for Marina match on this name.
    return {"status": "ok", "service": "marina-mem", "version": 1}


@app.get("/mem/stats")
def get_stats(runtime: Here, caller: Agent) -> stats.Stats:
    """Count your personal notes, links and core keys, and the pools that you created."""
    return stats.stats(runtime, caller)


@app.get("/openapi.json", include_in_schema=False)
def openapi() -> Response:
    return Response(description.openapi_text(), media_type="application/json")


handler = lambda_handler(app)
