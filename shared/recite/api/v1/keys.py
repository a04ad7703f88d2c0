"""The shapes of the admin API, and how a key's id and secret are spelled."""

import re
import secrets

from pydantic import BaseModel, Field

from recite.api.fields import Label, Name
from recite.api.v1.basics import Closed, Time, When
from recite.domain.access import Scope

SECRET_PREFIX = "rk_"
KEY_ID = re.compile(r"key_[0-9a-f]{24}")


def new_secret() -> str:
    """256 random bits, so a fast hash without a salt is enough to store it."""
    return SECRET_PREFIX + secrets.token_hex(32)


def new_key_id(now: int) -> str:
    """Ids sort by when they were made."""
    return f"key_{now:012x}{secrets.token_hex(6)}"


class NewKey(Closed):
    account: Label
    agent: Name
    scopes: list[Scope] = Field(min_length=1, max_length=100)
    peer_id: Label | None = Field(default=None, description="Binds the key to this peer. It then reaches no other.")
    name: Name | None = None
    expires_at: When | None = None


class ApiKey(BaseModel):
    id: str
    account: str
    agent: str
    scopes: list[Scope]
    peer_id: str | None
    name: str | None
    created_at: Time
    expires_at: Time | None
    expired: bool


class IssuedKey(ApiKey):
    secret: str = Field(description="Shown only here.")


class KeyPage(BaseModel):
    items: list[ApiKey]
    next_cursor: str | None


class RevokedKey(BaseModel):
    id: str
    revoked: bool = True
