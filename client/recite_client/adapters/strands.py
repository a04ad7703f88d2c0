"""Recite as a `MemoryStore` for Strands Agents."""

import json
import uuid
from collections.abc import Iterator

from strands.hooks import AfterInvocationEvent, BeforeInvocationEvent, HookOrder
from strands.memory import (
    AddMessagesContext,
    ExtractionConfig,
    ExtractionTrigger,
    ExtractionTriggerContext,
    InjectionFormatContext,
    InjectionQueryContext,
    MemoryEntry,
    MemoryManager,
    MemoryMessageFilter,
    MemoryStore,
    SearchOptions,
)
from strands.tools.structured_output import DEFAULT_STRUCTURED_OUTPUT_PROMPT
from strands.types.content import Message

from recite_client.adapters.conversation import Conversation, Said
from recite_client.adapters.memory import AgentMemory

NO_WORDS = "…"
"""Stands for a question with no text, for which Strands would not search at all."""


class ReciteStore(MemoryStore):
    """One user's memory. A Strands agent holds one conversation, so each running agent needs a store of its own.

    The session is `session`, or else the agent's: that of its session manager, or a random one.
    """

    def __init__(self, memory: AgentMemory, *, peer: str, session: str | None = None, name: str = "recite") -> None:
        self.name = name
        self.description = "What the user said in earlier conversations"
        self.max_search_results = None
        self.writable = True
        self.extraction = ExtractionConfig(trigger=_EachTurn(self), filter=MemoryMessageFilter(exclude=[]))
        self._memory = memory
        self._session = session
        self._conversation = Conversation.of(peer, uuid.uuid4() if session is None else session)
        self._unanswered: list[Said] = []
        self._recalled: dict[str, str] = {}
        self._query = ""

    def manager(self) -> MemoryManager:
        """A manager for this store alone.

        Strands' defaults drop the context after a turn's first tool call, and add a search tool whose results stay in
        the history.
        """
        return MemoryManager(
            [self],
            search_tool_config=False,
            injection={"trigger": "everyTurn", "query": self._question, "format": _fenced_already},
        )

    async def search(self, query: str, options: SearchOptions | None = None) -> list[MemoryEntry]:
        """One entry at most: the server ranks and budgets the whole, and a limit on entries would cut the profile."""
        if query not in self._recalled:
            self._recalled[query] = await self._memory.arecall(self._conversation, "" if query == NO_WORDS else query)
        return [MemoryEntry(self._recalled[query])] if self._recalled[query] else []

    async def add_messages(self, messages: list[Message], context: AddMessagesContext | None = None) -> None:
        """Never raises for an outage, so Strands sends no batch twice."""
        self._unanswered += [said for message in messages for said in _said(message)]
        # The question of a run that failed waits for the next answer, so that trying again records it once.
        if any(message["role"] == "assistant" for message in messages):
            said, self._unanswered = self._unanswered, []
            await self._memory.arecord(self._conversation, said)

    def _begin(self, event: BeforeInvocationEvent) -> None:
        self._recalled.clear()
        if self._session is None:
            self._conversation = Conversation.of(self._conversation.peer, event.agent.session_id)

    def _question(self, context: InjectionQueryContext) -> str:
        """The latest, which a long turn may have pushed out of the window. With no text, the profile is still due."""
        asked = [said.text for message in context.messages for said in _said(message) if said.role == "user"]
        self._query = asked[-1] if asked else self._query
        return self._query.strip() or NO_WORDS


class _EachTurn(ExtractionTrigger):
    """Strands' own triggers write in the background, and lose the turn when an async program ends."""

    name = "recite"

    def __init__(self, store: ReciteStore) -> None:
        self._store = store

    def attach(self, context: ExtractionTriggerContext) -> None:
        async def record(event: AfterInvocationEvent) -> None:
            context.fire(event.invocation_context)
            if event.agent.memory_manager is not None:
                await event.agent.memory_manager.flush()

        context.agent.add_hook(self._store._begin, BeforeInvocationEvent)
        context.agent.add_hook(record, AfterInvocationEvent, order=HookOrder.SDK_LAST)


def _fenced_already(context: InjectionFormatContext) -> str:
    return "\n".join(entry.content for entry in context.entries)


def _said(message: Message) -> Iterator[Said]:
    texts: list[str] = []
    results = [block["toolResult"] for block in message["content"] if "toolResult" in block]
    for result in results:
        parts = (
            part["text"] if "text" in part else json.dumps(part["json"], ensure_ascii=False, default=str)
            for part in result["content"]
            if "text" in part or "json" in part
        )
        yield Said("tool", "\n\n".join(parts))
    for block in message["content"]:
        if "text" in block:
            texts.append(block["text"])
        elif "text" in block.get("guardContent", {}):
            texts.append(block["guardContent"]["text"]["text"])
        elif "citationsContent" in block:
            texts += [part["text"] for part in block["citationsContent"].get("content", []) if "text" in part]
    # Strands writes that prompt itself, in the user's role.
    if (texts or not results) and texts != [DEFAULT_STRUCTURED_OUTPUT_PROMPT]:
        yield Said(message["role"], "\n\n".join(texts))
