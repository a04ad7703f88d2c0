"""What is particular to Strands."""

import pytest

pytest.importorskip("strands")

from pydantic import BaseModel
from strands import Agent
from strands.memory import MemoryManager

from recite_client import Recite
from recite_client.adapters import AgentMemory
from recite_client.adapters.strands import ReciteStore
from tests.adapters.on_strands import model
from tests.adapters.scenes import KEY, PATIENT, Script


def test_the_store_fits_a_default_manager_whose_search_results_are_not_recorded(scene, peer):
    memory, script = AgentMemory(Recite(scene.url, KEY), timeout=PATIENT, tool_output=True), Script()
    script.steps = ["Noted.", ("search_memory", '{"query": "Where does the user live?"}')]
    for session, text in [("first", "I live in Porto."), ("second", "Where do I live?")]:
        store = ReciteStore(memory, peer=peer, session=session)
        Agent(model(script), memory_manager=MemoryManager([store]), callback_handler=None)(text)

    assert ["Porto" in str(prompt) for prompt in script.prompts[1:]] == [True, True]
    assert scene.stored(peer, "second")[0] == ("user", "Where do I live?")
    assert "Porto" not in str(scene.stored(peer, "second"))


def test_the_prompt_that_forces_structured_output_is_not_the_users(memory, scene, peer):
    class Answer(BaseModel):
        text: str

    script = Script()
    script.steps = ["Hi.", ("Answer", '{"text": "Hi."}')]
    manager = ReciteStore(memory, peer=peer, session="chat").manager()
    Agent(model(script), memory_manager=manager, callback_handler=None)("Hello", structured_output_model=Answer)

    assert scene.recalls == 1
    assert scene.stored(peer, "chat") == [("user", "Hello"), ("assistant", "Hi.")]
