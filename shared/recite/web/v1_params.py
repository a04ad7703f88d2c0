"""The path parameters that /v1 routes share."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends

from recite.api.v1.basics import Paged
from recite.services.messages.labels import require_workspace
from recite.web.auth import Keyed
from recite.web.body import JsonRoute

Paging = Annotated[Paged, Body(default_factory=Paged)]


async def _workspace(_: Keyed, ws: str) -> None:
    require_workspace(ws)


def workspace_router() -> APIRouter:
    """For the routes under a workspace."""
    return APIRouter(prefix="/v1/workspaces/{ws}", dependencies=[Depends(_workspace)], route_class=JsonRoute)
