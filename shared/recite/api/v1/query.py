"""The two generations of a query's body. Only the newer has a `mode`."""

from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from recite.api.fields import MAX_QUERY_CHARACTERS, Label, Metadata, NotBoolean, QueryText
from recite.api.v1.access import AUDIENCE
from recite.api.v1.basics import WORKSPACE, Closed
from recite.api.v1.claims import TopK
from recite.api.v1.context import Options

Mode = Literal["evidence", "context", "answer"]
MAX_LABELS = 50
MAX_SOURCES = 100
# An empty list is refused, because taking it for no selector would widen the search.
Labels = Annotated[list[Label], Field(min_length=1, max_length=MAX_LABELS)]


class ClassicQuery(Closed):
    query: QueryText
    limit: Annotated[int, Field(ge=1, le=20), NotBoolean] = 5
    evidence_limit: Annotated[int, Field(ge=1, le=10, alias="evidenceLimit"), NotBoolean] = 3
    source_metadata: Metadata = Field(default={})


class ModalQuery(Options):
    mode: Mode
    idempotency_key: Annotated[str, StringConstraints(strip_whitespace=True, min_length=8, max_length=160)] = Field(
        alias="idempotencyKey"
    )
    query: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_QUERY_CHARACTERS)] = ""
    workspace: str = WORKSPACE
    audience: Label = AUDIENCE
    peer_ids: Labels = Field(default=[])
    session_ids: Labels = Field(default=[])
    source_ids: Annotated[list[UUID], Field(min_length=1, max_length=MAX_SOURCES)] = Field(default=[])
    source_metadata: Metadata = Field(default={})
    agent_id: Label | None = None
    top_k: TopK = 10

    @property
    def selects_memory(self) -> bool:
        return bool(self.peer_ids or self.session_ids)

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        selects = self.selects_memory or self.source_ids or self.source_metadata or self.agent_id
        if not (self.query or (self.mode == "context" and selects)):
            raise ValueError("needs a query, unless mode is context and a selector is given")
        return self


def _by_generation(body: Any) -> ModalQuery | ClassicQuery:
    """Chosen here so that a refusal names the faults of one generation, and not of both."""
    return (ModalQuery if isinstance(body, dict) and "mode" in body else ClassicQuery).model_validate(body)


AnyQuery = Annotated[ModalQuery | ClassicQuery, BeforeValidator(_by_generation)]
