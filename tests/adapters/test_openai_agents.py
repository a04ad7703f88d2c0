"""What is particular to the OpenAI Agents SDK."""

import asyncio

import pytest

pytest.importorskip("agents")

from agents import (
    Agent,
    GuardrailFunctionOutput,
    InputGuardrailTripwireTriggered,
    OpenAIResponsesCompactionSession,
    Runner,
    SQLiteSession,
    function_tool,
    input_guardrail,
)
from agents.testing import ScriptedModel, function_call

from recite_client import Recite
from recite_client.adapters.openai_agents import ReciteSession
from tests.adapters.on_openai_agents import model, options
from tests.adapters.scenes import KEY, TOOL, Script, recalled

NOTED = ("assistant", "Noted.")


@pytest.fixture
def session(memory, peer):
    return ReciteSession(memory, SQLiteSession("chat"), peer=peer)


@pytest.mark.parametrize("streamed", [False, True])
def test_one_wrapper_serves_a_whole_conversation(session, scene, peer, streamed):
    agent = Agent(name="Assistant", model=model(Script()))

    async def converse():
        for _ in range(2):
            if streamed:
                [_ async for _ in Runner.run_streamed(agent, "Yes", **options(session)).stream_events()]
            else:
                await Runner.run(agent, "Yes", **options(session))

    asyncio.run(converse())

    assert scene.recalls == 2
    assert scene.stored(peer, "chat") == [("user", "Yes"), NOTED] * 2


def test_input_that_a_guardrail_blocks_is_not_recorded(session, scene, peer):
    @input_guardrail(run_in_parallel=False)
    def no_secrets(context, agent, given):
        return GuardrailFunctionOutput(None, tripwire_triggered="Hello" not in str(given))

    agent = Agent(name="Assistant", model=model(Script()), input_guardrails=[no_secrets])
    with pytest.raises(InputGuardrailTripwireTriggered):
        Runner.run_sync(agent, "The safe is behind the mirror.", **options(session))
    Runner.run_sync(agent, "Hello", **options(session))

    assert scene.stored(peer, "chat") == [("user", "Hello"), NOTED]


def test_a_turn_that_waits_for_approval_is_recorded_once_by_a_new_wrapper(memory, scene, peer):
    @function_tool(needs_approval=True)
    def weather() -> str:
        return "Sunny."

    script, history = Script(), SQLiteSession("chat")
    script.steps = [TOOL]
    agent = Agent(name="Assistant", model=model(script), tools=[weather])
    paused = Runner.run_sync(agent, "How is the weather?", **options(ReciteSession(memory, history, peer=peer)))
    state = paused.to_state()
    state.approve(paused.interruptions[0])
    Runner.run_sync(agent, state, **options(ReciteSession(memory, history, peer=peer)))

    assert scene.stored(peer, "chat") == [("user", "How is the weather?"), NOTED]


def test_the_wrapped_session_keeps_its_class_and_the_runs_context(memory, peer):
    contexts = []

    class Aware(SQLiteSession):
        async def get_items(self, limit=None, *, wrapper=None):
            contexts.append(wrapper.context)
            return await super().get_items(limit)

    session = ReciteSession(memory, Aware("chat"), peer=peer)
    Runner.run_sync(Agent(name="Assistant", model=model(Script())), "Hello", context="tenant", **options(session))

    assert set(contexts) == {"tenant"}
    assert isinstance(session, Aware)
    session.close()


def test_a_session_that_compacts_is_still_asked_to(memory, scene, peer):
    offers = []
    history = OpenAIResponsesCompactionSession("chat", SQLiteSession("chat"), should_trigger_compaction=offers.append)
    session = ReciteSession(memory, history, peer=peer)
    Runner.run_sync(Agent(name="Assistant", model=model(Script())), "Hello", **options(session))

    assert offers
    assert scene.stored(peer, "chat") == [("user", "Hello"), NOTED]


def test_the_agent_after_a_handoff_gets_the_same_context(session, scene, peer):
    Recite(scene.url, KEY).record(peer, "I live in Porto.", wait=True)
    script = Script()
    handing_over = ScriptedModel([[function_call("transfer_to_expert", {}, call_id="1")]])
    agent = Agent(name="desk", model=handing_over, handoffs=[Agent(name="expert", model=model(script))])
    Runner.run_sync(agent, "Where do I live?", **options(session))

    assert "Porto" in recalled(script.prompts[0])
    assert scene.recalls == 1
    assert scene.stored(peer, "chat") == [("user", "Where do I live?"), NOTED]
