"""An application on the OpenAI Agents SDK, with a scripted model."""

import asyncio
import uuid
from contextlib import closing

from agents import Agent, RunConfig, Runner, SQLiteSession, function_tool
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

from recite_client.adapters.openai_agents import ReciteSession
from tests.adapters.scenes import TOOL, TOOL_OUTPUT, Script


@function_tool
def weather() -> str:
    """Today's weather."""
    return TOOL_OUTPUT


def model(script):
    def respond(call):
        items = [(item.get("role", "tool"), str(item.get("content") or item.get("output"))) for item in call.input]
        step = script.next([("system", call.system_instructions or ""), *items])
        calling = function_call("weather", {}, call_id=str(uuid.uuid4()))
        return [calling if step is TOOL else assistant_message(step, item_id="__fake_id__")]

    return ScriptedModel([ModelStep.respond(respond) for _ in range(20)])


def options(session):
    return {"session": session, "run_config": RunConfig(call_model_input_filter=session.recall)}


class App:
    def __init__(self, memory, folder):
        self.script, self._file = Script(), folder / "history.db"
        self.restart(memory)

    def restart(self, memory):
        self._memory = memory
        self.agent = Agent(name="Assistant", instructions="Be brief.", model=model(self.script), tools=[weather])

    def say(self, peer, session, text, mode="sync"):
        with closing(SQLiteSession(session, self._file)) as history:
            given = options(ReciteSession(self._memory, history, peer=peer))

            async def stream():
                return [each async for each in Runner.run_streamed(self.agent, text, **given).stream_events()]

            if mode == "stream":
                assert "recite-evidence" not in str([getattr(each, "data", None) for each in asyncio.run(stream())])
            elif mode == "async":
                asyncio.run(Runner.run(self.agent, text, **given))
            else:
                Runner.run_sync(self.agent, text, **given)

    def history(self, peer, session):
        with closing(SQLiteSession(session, self._file)) as history:
            return str(asyncio.run(history.get_items()))
