"""Recite as middleware for LangChain's `create_agent`, which builds a LangGraph graph."""

import threading
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langgraph.config import get_config
from langgraph.runtime import Runtime

from recite_client.adapters.conversation import Conversation, Said
from recite_client.adapters.memory import AgentMemory

MAX_OPEN_TURNS = 1000
FRESH_SECONDS = 600
"""A turn that waited longer, as for an approval, recalls again: a fact may have been changed or erased meanwhile."""


class ReciteState(AgentState[Any]):
    recite_recorded: NotRequired[Annotated[str | None, PrivateStateAttr]]
    """The id of the last message of the last finished turn."""


@dataclass(frozen=True)
class _Turn:
    asked: list[AnyMessage]
    context: str
    recalled_at: float = field(default_factory=time.monotonic)


class ReciteMiddleware(AgentMiddleware[ReciteState, Any]):
    """Recalls before a turn's first model call, and records the turn when the agent ends it.

    A run names its user as `peer` in its `configurable` or its context. The argument `peer` replaces that with one
    user, or with a function of the run's `Runtime`. The session is the `thread_id`, or else the first message's id.
    """

    state_schema = ReciteState

    def __init__(self, memory: AgentMemory, *, peer: str | Callable[[Runtime[Any]], object] | None = None) -> None:
        self._memory = memory
        self._peer = peer
        # Not in the graph's state, where checkpoints would keep recalled text beyond its erasure.
        self._turns: dict[Conversation, _Turn] = {}
        self._lock = threading.Lock()

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        conversation = self._conversation(request.state, request.runtime)
        asked, context = self._known(conversation, request.state["messages"])
        if context is None:
            context = self._memory.recall(conversation, _query(asked))
            self._open(conversation, _Turn(asked, context))
        return handler(_with_context(request, context))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        conversation = self._conversation(request.state, request.runtime)
        asked, context = self._known(conversation, request.state["messages"])
        if context is None:
            context = await self._memory.arecall(conversation, _query(asked))
            self._open(conversation, _Turn(asked, context))
        return await handler(_with_context(request, context))

    def after_agent(self, state: ReciteState, runtime: Runtime[Any]) -> dict[str, Any] | None:
        conversation = self._conversation(state, runtime)
        self._memory.record(conversation, self._close(conversation, state))
        return _recorded(state)

    async def aafter_agent(self, state: ReciteState, runtime: Runtime[Any]) -> dict[str, Any] | None:
        conversation = self._conversation(state, runtime)
        await self._memory.arecord(conversation, self._close(conversation, state))
        return _recorded(state)

    def _conversation(self, state: AgentState[Any], runtime: Runtime[Any]) -> Conversation:
        configurable, context = get_config().get("configurable", {}), runtime.context
        peer = self._peer(runtime) if callable(self._peer) else self._peer
        if self._peer is None:
            in_context = context.get("peer") if isinstance(context, Mapping) else getattr(context, "peer", None)
            peer = configurable.get("peer") if in_context is None else in_context
            if peer is None:
                raise ValueError('Recite needs a peer: run the agent with {"configurable": {"peer": user_id}}')
        session = configurable.get("thread_id")
        if session is None:
            session = next((message.id for message in state["messages"]), "")
        return Conversation.of(peer, session)

    def _known(self, conversation: Conversation, messages: Sequence[AnyMessage]) -> tuple[list[AnyMessage], str | None]:
        """The user's messages that began this turn, and its context if that was recalled already."""
        asked, turn = _asked(messages), self._turns.get(conversation)
        # With none left, a summary has replaced them in the middle of the turn.
        if turn is None or (asked and asked != turn.asked):
            return asked, None
        return turn.asked, turn.context if time.monotonic() - turn.recalled_at < FRESH_SECONDS else None

    def _open(self, conversation: Conversation, turn: _Turn) -> None:
        with self._lock:
            self._turns[conversation] = turn
            if len(self._turns) > MAX_OPEN_TURNS:
                del self._turns[next(iter(self._turns))]

    def _close(self, conversation: Conversation, state: ReciteState) -> list[Said]:
        with self._lock:
            turn = self._turns.pop(conversation, None)
        messages = state["messages"]
        summarised = turn.asked if turn and not _asked(messages) else []
        new = [*summarised, *messages[_first_new(messages, state.get("recite_recorded")) :]]
        return [said for message in new if (said := _said(message))]


def _from_user(message: AnyMessage) -> bool:
    """Middleware, such as the summariser, marks the human messages that it writes."""
    return isinstance(message, HumanMessage) and "lc_source" not in message.additional_kwargs


def _last_from_user(messages: Sequence[AnyMessage]) -> int:
    return max((index for index, message in enumerate(messages) if _from_user(message)), default=-1)


def _asked(messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    start = end = _last_from_user(messages) + 1
    while start and _from_user(messages[start - 1]):
        start -= 1
    return list(messages[start:end])


def _query(asked: Sequence[AnyMessage]) -> str:
    return asked[-1].text if asked else ""


def _first_new(messages: Sequence[AnyMessage], recorded: str | None) -> int:
    """After the last recorded message or the previous turn's answer: a caller may pass the whole history each time."""
    question = _last_from_user(messages)
    ends = (
        index + 1
        for index, message in enumerate(messages)
        if message.id == recorded or (index < question and isinstance(message, AIMessage) and not message.tool_calls)
    )
    return max(ends, default=0)


def _recorded(state: ReciteState) -> dict[str, Any] | None:
    return {"recite_recorded": state["messages"][-1].id} if state["messages"] else None


def _said(message: AnyMessage) -> Said | None:
    if _from_user(message):
        return Said("user", message.text, str(message.id), message.name)
    if isinstance(message, AIMessage):
        return Said("assistant", message.text, str(message.id))
    if isinstance(message, ToolMessage):
        return Said("tool", message.text, str(message.id), message.name)
    return None


def _with_context(request: ModelRequest[Any], context: str) -> ModelRequest[Any]:
    """Just before the question, and never in the system message, whose authority recalled text must not have."""
    if not context:
        return request
    messages = request.messages
    at = max((index for index, message in enumerate(messages) if isinstance(message, HumanMessage)), default=0)
    return request.override(messages=[*messages[:at], HumanMessage(context), *messages[at:]])
