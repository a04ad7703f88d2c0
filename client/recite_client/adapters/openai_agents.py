"""Recite in the OpenAI Agents SDK: a wrapper around the user's `Session`, and a filter for the model's input."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar, cast

from agents import RunContextWrapper, Session, TResponseInputItem
from agents.run import CallModelData, ModelInputData

from recite_client.adapters.conversation import Conversation, Said
from recite_client.adapters.memory import AgentMemory

T = TypeVar("T")
_Item = Mapping[str, Any]
_TEXT_PARTS = ("input_text", "output_text", "text")


class ReciteSession:
    """Keeps the history in `session`, and records what is added to it once the model has answered.

    Pass it as a run's `session`, and its `recall` as the run's `call_model_input_filter`. It is cheap to make one for
    each run. Removing items from the history does not erase them from Recite.
    """

    def __init__(self, memory: AgentMemory, session: Session, *, peer: str) -> None:
        self._session = session
        self._memory = memory
        self._conversation = Conversation.of(peer, session.session_id)
        self._unanswered: list[Said] = []
        self._recalled: dict[str, str] = {}
        self._query = ""
        self.session_id = session.session_id
        self.session_settings = getattr(session, "session_settings", None)

    # The runner tells a session that compacts by its further methods, and one that OpenAI hosts by its class.
    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_session"), name)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._session)

    async def recall(self, data: CallModelData[Any]) -> ModelInputData:
        """The model's input with the turn's context before the question. The history never holds it."""
        items = data.model_data.input
        plain = cast("list[_Item]", items)
        at = max((index for index, item in enumerate(plain) if item.get("role") == "user"), default=None)
        # A handoff can fold the question into a summary. The turn is still the same.
        if at is not None:
            self._query = _text(plain[at].get("content"))
        query = self._query
        if query not in self._recalled:
            self._recalled[query] = await self._memory.arecall(self._conversation, query)
        if not (context := self._recalled[query]):
            return data.model_data
        recalled: TResponseInputItem = {"role": "user", "content": context}
        return ModelInputData([*items[: at or 0], recalled, *items[at or 0 :]], data.model_data.instructions)

    async def get_items(
        self, limit: int | None = None, *, wrapper: RunContextWrapper[Any] | None = None
    ) -> list[TResponseInputItem]:
        # Each run begins by reading the history, however the one before it ended.
        self._recalled.clear()
        return await _forward(self._session.get_items, wrapper, limit=limit)

    async def add_items(
        self, items: list[TResponseInputItem], *, wrapper: RunContextWrapper[Any] | None = None
    ) -> None:
        await _forward(self._session.add_items, wrapper, items)
        plain = cast("list[_Item]", items)
        said = [each for item in plain if (each := _said(item))]
        if all(item.get("role") in ("user", "system", "developer") for item in plain):
            # The runner saves its input first. One that is never answered was blocked by a guardrail, or failed and
            # comes again, so the next takes its place.
            self._unanswered = said or self._unanswered
            return
        said, self._unanswered = [*self._unanswered, *said], []
        await self._memory.arecord(self._conversation, said, final=plain[-1].get("role") == "assistant")

    async def pop_item(self, *, wrapper: RunContextWrapper[Any] | None = None) -> TResponseInputItem | None:
        return await _forward(self._session.pop_item, wrapper)

    async def clear_session(self, *, wrapper: RunContextWrapper[Any] | None = None) -> None:
        self._unanswered = []
        await _forward(self._session.clear_session, wrapper)


def _forward(method: Callable[..., Awaitable[T]], wrapper: object, *args: Any, **kwargs: Any) -> Awaitable[T]:
    """A session asks for the run's context by having this parameter."""
    if wrapper is not None and "wrapper" in inspect.signature(method).parameters:
        kwargs["wrapper"] = wrapper
    return method(*args, **kwargs)


def _said(item: _Item) -> Said | None:
    """Item ids are not used: inputs have none, and Chat Completions models give every reply the same one."""
    if item.get("role") in ("user", "assistant"):
        return Said(item["role"], _text(item.get("content")))
    if str(item.get("type")).endswith("_call_output") or item.get("type") == "mcp_call":
        return Said("tool", _text(item.get("output")))
    return None


def _text(content: object) -> str:
    if isinstance(content, list):
        return "\n\n".join(part["text"] for part in content if part.get("type") in _TEXT_PARTS)
    return content if isinstance(content, str) else ""
