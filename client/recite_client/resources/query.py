"""`/v1/query`, which searches the account's shared sources and any peers, sessions or sources that it names."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from recite_client.binding import D, Resource, operation
from recite_client.calls import Plan, fetch, given, key_or_new
from recite_client.replies.base import Preset, When
from recite_client.replies.query import ClassicResult, QueryResult


class Queries(Resource[D]):
    @operation
    def query(
        self,
        query: str = "",
        *,
        mode: Literal["evidence", "context", "answer"] = "evidence",
        peers: Sequence[str] | None = None,
        sessions: Sequence[str] | None = None,
        source_ids: Sequence[str] | None = None,
        source_metadata: Mapping[str, Any] | None = None,
        agent_id: str | None = None,
        top_k: int | None = None,
        max_tokens: int | None = None,
        preset: Preset | None = None,
        as_of: When | None = None,
    ) -> Plan[QueryResult]:
        return fetch(
            "/v1/query",
            QueryResult,
            query=query,
            mode=mode,
            peer_ids=peers,
            session_ids=sessions,
            source_ids=source_ids,
            source_metadata=source_metadata,
            agent_id=agent_id,
            top_k=top_k,
            max_tokens=max_tokens,
            preset=preset,
            as_of=as_of,
            idempotencyKey=key_or_new(None),
        )

    @operation
    def classic_query(
        self,
        query: str,
        *,
        limit: int | None = None,
        evidence_limit: int | None = None,
        source_metadata: Mapping[str, Any] | None = None,
    ) -> Plan[ClassicResult]:
        """The route's form without a mode."""
        options = given(limit=limit, evidenceLimit=evidence_limit, source_metadata=source_metadata)
        return fetch("/v1/query", ClassicResult, query=query, **options)
