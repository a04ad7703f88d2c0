"""The calls of an agent's turn: record what was said, and get the context for what comes next."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from recite_client.binding import D, Resource, operation
from recite_client.calls import WORKSPACE, Plan, fetch, given, key_or_new, segment, send
from recite_client.replies.base import Preset, When
from recite_client.replies.context import MemoryContext, Profile
from recite_client.replies.messages import Receipt
from recite_client.shapes import as_messages

MAX_QUERY_CHARACTERS = 2000
HELD_SECONDS = 20


class Turns(Resource[D]):
    @operation
    def record(
        self,
        peer: str,
        messages: object,
        *,
        session: str | None = None,
        wait: bool = False,
        infer: bool | None = None,
        replaces: Sequence[str] | None = None,
        created_at: When | None = None,
        agent_id: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        source_ids: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> Plan[Receipt]:
        """Stores up to 100 messages, all or none, in `session` or else in one named after the peer.

        `messages` is the user's text, a message or a whole response as the SDK of OpenAI, Anthropic or Bedrock made it,
        or a list of those. With `wait`, the receipt has the `event`, whose status says whether they are in memory.
        """
        body = given(
            peer_id=peer,
            messages=as_messages(messages),
            wait=wait or None,
            infer=infer,
            replaces=replaces,
            created_at=created_at,
            agent_id=agent_id,
            metadata=metadata,
            source_ids=source_ids,
            idempotency_key=key_or_new(idempotency_key),
        )
        path = f"{WORKSPACE}/sessions/{segment(peer if session is None else session)}/messages"
        return send("POST", path, Receipt, body=body, repeatable=True, held=HELD_SECONDS * wait)

    @operation
    def context(
        self,
        peer: str,
        query: str | None = None,
        *,
        exclude_session: str | None = None,
        profile: bool = True,
        max_tokens: int | None = None,
        preset: Preset | None = None,
        as_of: When | None = None,
        sources: Literal["shared"] | None = None,
        source_metadata: Mapping[str, Any] | None = None,
    ) -> Plan[MemoryContext]:
        """What a model should know before it answers `query`, with the profile. `.prompt` is that as text.

        `query` is whatever the user typed. Of a very long one, the start and the end are searched for, and without one
        the evidence is the current claims. `exclude_session` names a conversation that the model has already.
        """
        options = given(
            exclude_session=exclude_session,
            profile=profile,
            max_tokens=max_tokens,
            preset=preset,
            as_of=as_of,
            sources=sources,
            source_metadata=source_metadata,
        )
        path = f"{WORKSPACE}/peers/{segment(peer)}"
        if not query or query.isspace():
            return send("GET", f"{path}/context", MemoryContext, params=options)
        return fetch(f"{path}/ask", MemoryContext, query=_ends(query.strip()), **options)

    @operation
    def ask(
        self,
        peer: str,
        query: str,
        *,
        session: str | None = None,
        exclude_session: str | None = None,
        profile: bool | None = None,
        top_k: int | None = None,
        max_tokens: int | None = None,
        preset: Preset | None = None,
        as_of: When | None = None,
        sources: Literal["shared"] | None = None,
        source_metadata: Mapping[str, Any] | None = None,
    ) -> Plan[MemoryContext]:
        """The evidence that answers exactly this question, from every session or only from `session`."""
        return fetch(
            f"{WORKSPACE}/peers/{segment(peer)}/ask",
            MemoryContext,
            query=query,
            session_id=session,
            exclude_session=exclude_session,
            profile=profile,
            top_k=top_k,
            max_tokens=max_tokens,
            preset=preset,
            as_of=as_of,
            sources=sources,
            source_metadata=source_metadata,
        )

    @operation
    def profile(self, peer: str, *, max_tokens: int | None = None) -> Plan[Profile]:
        """What an assistant should always know about the peer."""
        path = f"{WORKSPACE}/peers/{segment(peer)}/profile"
        return send("GET", path, Profile, params={"max_tokens": max_tokens})


def _ends(query: str) -> str:
    """Someone who pastes a long text asks about it either before or after."""
    half = MAX_QUERY_CHARACTERS // 2
    return query if len(query) <= MAX_QUERY_CHARACTERS else f"{query[: half - 1]}\n{query[-half:]}"
