"""Accounts, their keys, and what a key may do."""

from datetime import datetime

from pydantic import Field

from recite_client.replies.base import CamelReply, Reply


class AccessCredential(CamelReply):
    id: str | None = None
    name: str
    type: str = "api_key"
    scopes: list[str]
    expires_at: datetime | None = None
    account: str
    agent: str
    peer_id: str | None = None


class AccessContext(CamelReply):
    allowed_workspaces: list[str] = ["default"]
    allowed_audiences: list[str] = ["default"]
    default_workspace: str = "default"
    default_audience: str = "default"


class Access(CamelReply):
    schema_version: str = "recite-access-v1"
    credential: AccessCredential
    context: AccessContext


class Account(Reply):
    account: str
    retention_days: int | None = None


class AccountPage(Reply):
    items: list[Account]
    next_cursor: str | None = None


class ApiKey(Reply):
    id: str
    account: str
    agent: str
    scopes: list[str]
    peer_id: str | None = None
    name: str | None = None
    created_at: datetime
    expires_at: datetime | None = None
    expired: bool


class IssuedKey(ApiKey):
    secret: str = Field(repr=False)


class KeyPage(Reply):
    items: list[ApiKey]
    next_cursor: str | None = None


class RevokedKey(Reply):
    id: str
    revoked: bool = True
