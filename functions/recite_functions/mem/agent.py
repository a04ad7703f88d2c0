"""Erasure of everything that an agent stored through /mem."""

from typing import Annotated
from uuid import UUID

from fastapi import Query

from recite.api.v1.messages import Erasure
from recite.services.erasure import requests
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Agent, Here

app = create_app("agent")


@app.delete("/mem/agent", status_code=202)
def erase_agent(
    runtime: Here, caller: Agent, confirm: Annotated[str, Query(description="Your agent's name.")]
) -> Erasure:
    """Erase your notes, links and core memory, and the notes that you wrote in pools."""
    return requests.erase_agent(runtime, caller, confirm)


@app.get("/mem/agent/events/{id}")
def get_agent_erasure(runtime: Here, caller: Agent, id: UUID) -> Erasure:
    """Read the status of your erasure."""
    return requests.agent_erasure(runtime, caller, str(id))


handler = lambda_handler(app)
