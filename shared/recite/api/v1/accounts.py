"""The shapes of accounts in the admin API."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from recite.api.fields import NotBoolean

MAX_RETENTION_DAYS = 36_500


class AccountSettings(BaseModel):
    """Not `Closed`, which takes null for a field that was left out: an empty body must not remove a retention."""

    model_config = ConfigDict(extra="forbid")

    retention_days: Annotated[int, Field(ge=1, le=MAX_RETENTION_DAYS), NotBoolean] | None = Field(
        description="Sessions with no write for this long are erased. Null keeps everything."
    )


class Account(BaseModel):
    account: str
    retention_days: int | None


class AccountPage(BaseModel):
    items: list[Account]
    next_cursor: str | None
