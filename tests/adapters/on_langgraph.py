"""An application on LangGraph, with a scripted model."""

import asyncio
import uuid

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

from recite_client.adapters.langgraph import ReciteMiddleware
from tests.adapters.scenes import TOOL, TOOL_OUTPUT, Script

ROLES = {"human": "user", "ai": "assistant"}


@tool
def weather() -> str:
    """Today's weather."""
    return TOOL_OUTPUT


class Model(BaseChatModel):
    script: Script

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        step = self.script.next([(ROLES.get(each.type, each.type), each.text) for each in messages])
        call = {"name": "weather", "args": {}, "id": str(uuid.uuid4())}
        reply = AIMessage("", tool_calls=[call]) if step is TOOL else AIMessage(step)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def model(script):
    return Model(script=script)


def config(peer, session):
    return {"configurable": {"peer": peer, "thread_id": session}}


class App:
    def __init__(self, memory, folder):
        self.script, self._saver = Script(), InMemorySaver()
        self.restart(memory)

    def restart(self, memory, *middleware):
        self.agent = create_agent(
            model(self.script),
            [weather],
            system_prompt="Be brief.",
            middleware=[ReciteMiddleware(memory), *middleware],
            checkpointer=self._saver,
        )

    def say(self, peer, session, text, mode="sync"):
        run = {"messages": [{"role": "user", "content": text}]}, config(peer, session)

        async def stream():
            return [each async for each in self.agent.astream(*run, stream_mode=["messages", "updates"])]

        if mode == "stream":
            assert "recite-evidence" not in str(asyncio.run(stream()))
        elif mode == "async":
            asyncio.run(self.agent.ainvoke(*run))
        else:
            self.agent.invoke(*run)

    def history(self, peer, session):
        return str(list(self._saver.list(config(peer, session))))
