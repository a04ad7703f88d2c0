"""What a key learns about itself."""

from typing import Literal

from pydantic import Field

from recite.api.fields import only_when_set
from recite.api.v1.basics import WORKSPACE, Time
from recite.api.v1.camel import CamelReply
from recite.domain.access import Caller, Scope

AUDIENCE = "default"


class AccessCredential(CamelReply):
    id: str | None
    name: str
    type: Literal["api_key"] = "api_key"
    scopes: list[Scope]
    expires_at: Time | None
    account: str
    agent: str
    peer_id: str | None = only_when_set()
    """The one peer that the key reaches."""


class AccessContext(CamelReply):
    allowed_workspaces: list[str] = Field(default=[WORKSPACE])
    allowed_audiences: list[str] = Field(default=[AUDIENCE])
    default_workspace: str = WORKSPACE
    default_audience: str = AUDIENCE


class Access(CamelReply):
    schema_version: Literal["recite-access-v1"] = "recite-access-v1"
    credential: AccessCredential
    context: AccessContext = AccessContext()


def access_of(caller: Caller) -> Access:
    credential = AccessCredential(
        id=caller.key_id,
        name=caller.key_name or caller.agent,
        scopes=sorted(caller.scopes),
        expires_at=caller.expires_at,
        account=caller.confined().account,
        peer_id=caller.peer_id,
        agent=caller.agent,
    )
    return Access(credential=credential)
