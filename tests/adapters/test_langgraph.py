"""What is particular to LangGraph."""

from dataclasses import dataclass

import pytest

pytest.importorskip("langchain")

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, ModelRetryMiddleware, SummarizationMiddleware
from langgraph.types import Command

from recite_client.adapters.langgraph import ReciteMiddleware
from tests.adapters.on_langgraph import App, config, model
from tests.adapters.scenes import TOOL, ModelDown, Script, recalled

NOTED = ("assistant", "Noted.")


@pytest.fixture
def app(memory):
    return App(memory, None)


def test_a_history_that_the_caller_passes_each_time_is_not_recorded_again(memory, scene, peer):
    agent = create_agent(model(Script()), middleware=[ReciteMiddleware(memory)])
    agent.invoke({"messages": [("user", "One")]}, config(peer, "chat"))
    result = agent.invoke({"messages": [("user", "One"), NOTED, ("user", "Two")]}, config(peer, "chat"))

    assert scene.stored(peer, "chat") == [("user", "One"), NOTED, ("user", "Two"), NOTED]
    assert list(result) == ["messages"]


def test_the_peer_can_come_from_the_context_and_a_thread_is_not_needed(memory, scene, peer):
    @dataclass
    class Context:
        user_id: str

    script = Script()
    by_name = create_agent(model(script), middleware=[ReciteMiddleware(memory)])
    by_function = create_agent(
        model(script), middleware=[ReciteMiddleware(memory, peer=lambda runtime: runtime.context.user_id)]
    )
    by_name.invoke({"messages": ["I live in Porto."]}, context={"peer": peer})
    by_function.invoke({"messages": ["Where do I live?"]}, context=Context(peer))

    assert "Porto" in recalled(script.prompts[1])


def test_a_turn_that_waits_for_approval_across_a_restart_is_recorded_once(app, memory, scene, peer):
    app.restart(memory, HumanInTheLoopMiddleware({"weather": True}))
    app.script.steps = [TOOL]
    app.say(peer, "chat", "How is the weather?")
    app.restart(memory, HumanInTheLoopMiddleware({"weather": True}))
    app.agent.invoke(Command(resume={"decisions": [{"type": "approve"}]}), config(peer, "chat"))

    assert scene.stored(peer, "chat") == [("user", "How is the weather?"), NOTED]


def test_a_replayed_checkpoint_adds_only_the_new_reply(app, scene, peer):
    app.say(peer, "chat", "Hello")
    [before_model] = [each for each in app.agent.get_state_history(config(peer, "chat")) if each.next == ("model",)]
    app.script.steps = ["Hi."]
    app.agent.invoke(None, {"configurable": before_model.config["configurable"] | {"peer": peer}})

    assert scene.stored(peer, "chat") == [("user", "Hello"), NOTED, ("assistant", "Hi.")]


def test_a_retried_model_call_recalls_once(memory, scene, peer):
    script = Script()
    script.steps = [ModelDown()]
    retry = ModelRetryMiddleware(initial_delay=0, jitter=False, retry_on=(ModelDown,))
    create_agent(model(script), middleware=[retry, ReciteMiddleware(memory)]).invoke(
        {"messages": ["Hello"]}, config(peer, "chat")
    )

    assert (len(script.prompts), scene.recalls) == (2, 1)


def test_a_summary_is_not_the_users_words_and_does_not_lose_them(app, memory, scene, peer):
    app.say(peer, "first", "I am allergic to peanuts.")
    app.restart(memory, SummarizationMiddleware(model(Script()), trigger=("messages", 4), keep=("messages", 2)))
    app.script.steps = [TOOL, TOOL, "Fine."]
    app.say(peer, "chat", "How is the weather?")

    assert ("user", "How is the weather?") not in app.script.prompts[-1]
    assert "peanuts" in recalled(app.script.prompts[-1])
    assert scene.stored(peer, "chat") == [("user", "How is the weather?"), ("assistant", "Fine.")]


def test_a_picture_alone_and_a_thread_id_with_a_slash_still_get_the_profile(app, peer, caplog):
    app.say(peer, "slack/C1#2", "I am allergic to peanuts.")
    app.say(peer, "slack/C1#3", [{"type": "image", "base64": "AAAA", "mime_type": "image/png"}])

    assert "peanuts" in recalled(app.script.prompts[1])
    assert not caplog.records
