"""Workspaces, peers and sessions."""

from typing import Any

from pydantic import BaseModel, Field

from recite.api.fields import Label, Metadata
from recite.api.v1.basics import WORKSPACE, Closed, Time


class NewWorkspace(Closed):
    id: str = WORKSPACE


class NewLabel(Closed):
    id: Label
    metadata: Metadata = Field(default={})


class Workspace(BaseModel):
    id: str
    created_at: Time


class Peer(Workspace):
    metadata: dict[str, Any]


class Session(Peer):
    peer_ids: list[str]
