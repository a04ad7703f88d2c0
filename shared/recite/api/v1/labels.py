"""Workspaces, peers and sessions."""

from typing import Any

from pydantic import BaseModel, Field

from recite.api.fields import Label, Metadata, Prefix
from recite.api.v1.basics import WORKSPACE, Closed, Paged, Time


class NewWorkspace(Closed):
    id: str = WORKSPACE


class NewLabel(Closed):
    id: Label
    metadata: Metadata = Field(default={})


class NewMetadata(Closed):
    metadata: Metadata


class PeerListing(Paged):
    prefix: Prefix = Field(default="", description="Only peers whose id starts with this. Case matters.")


class SessionListing(Paged):
    peer_id: Label | None = Field(default=None, description="Only sessions that this peer is in.")


class Workspace(BaseModel):
    id: str
    created_at: Time


class Peer(Workspace):
    metadata: dict[str, Any]


class Session(Peer):
    peer_ids: list[str]
