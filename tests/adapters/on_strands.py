"""An application on Strands, with a scripted model."""

import asyncio
import uuid

from strands import Agent, tool
from strands.models import Model
from strands.session import SnapshotSessionManager
from strands.storage import LocalFileStorage

from recite_client.adapters.strands import ReciteStore
from tests.adapters.scenes import TOOL, TOOL_OUTPUT, Script


@tool
def weather() -> str:
    """Today's weather."""
    return TOOL_OUTPUT


class Scripted(Model):
    def __init__(self, script):
        self.script = script

    def update_config(self, **_):
        pass

    def get_config(self):
        return {}

    def structured_output(self, *_, **__):
        raise NotImplementedError

    async def stream(self, messages, tool_specs=None, system_prompt=None, **_):
        blocks = [(each["role"], block.get("text", str(block))) for each in messages for block in each["content"]]
        step = self.script.next([("system", system_prompt or ""), *blocks])
        name, arguments = ("weather", "{}") if step is TOOL else step if isinstance(step, tuple) else (None, None)
        yield {"messageStart": {"role": "assistant"}}
        if name:
            yield {"contentBlockStart": {"start": {"toolUse": {"name": name, "toolUseId": str(uuid.uuid4())}}}}
        yield {"contentBlockDelta": {"delta": {"toolUse": {"input": arguments}} if name else {"text": step}}}
        yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "tool_use" if name else "end_turn"}}


model = Scripted


class App:
    def __init__(self, memory, folder):
        self.script, self._folder = Script(), folder
        self.restart(memory)

    def restart(self, memory):
        self._memory, self._agents = memory, {}

    def _agent(self, peer, session):
        if (peer, session) not in self._agents:
            self._agents[peer, session] = Agent(
                model(self.script),
                tools=[weather],
                system_prompt="Be brief.",
                callback_handler=None,
                session_manager=SnapshotSessionManager(session, storage=LocalFileStorage(str(self._folder / session))),
                memory_manager=ReciteStore(self._memory, peer=peer).manager(),
            )
        return self._agents[peer, session]

    def say(self, peer, session, text, mode="sync"):
        agent = self._agent(peer, session)

        async def stream():
            return [each.get("message") async for each in agent.stream_async(text)]

        if mode == "stream":
            assert "recite-evidence" not in str(asyncio.run(stream()))
        elif mode == "async":
            asyncio.run(agent.invoke_async(text))
        else:
            agent(text)

    def history(self, peer, session):
        files = [path.read_text() for path in (self._folder / session).rglob("*.json")]
        assert files
        return str([self._agent(peer, session).messages, files])
