"""What the adapters share, at the server's limits."""

import html
import json
import random

import pytest

from recite.api import fields
from recite_client import Recite
from recite_client.adapters import AgentMemory, conversation, outbox
from recite_client.adapters.conversation import Conversation, Said, storable
from recite_client.prompt import CLOSING, OPENING
from tests.adapters.scenes import KEY, PATIENT


def test_a_long_message_is_split_within_the_servers_limit_and_loses_nothing():
    assert (conversation.MAX_TEXT_BYTES, conversation.MAX_LABEL_BYTES) == (fields.MAX_TEXT_BYTES, fields.MAX_NAME_BYTES)
    chance = random.Random(1)
    for _ in range(10):
        text = "".join(chance.choices("aé語🙂", k=chance.randrange(1, 150_000)))
        pieces = list(storable([Said("user", text)], tool_output=False))

        assert "".join(piece.text for piece in pieces) == text
        assert max(len(piece.text.encode()) for piece in pieces) <= fields.MAX_TEXT_BYTES
        assert len({piece.id for piece in pieces}) == len(pieces)


def test_a_turn_of_more_than_a_hundred_messages_is_stored_in_order(scene, peer):
    memory = AgentMemory(Recite(scene.url, KEY), timeout=PATIENT, wait=False)
    memory.record(Conversation.of(peer, "long"), [Said("assistant", f"{number}\ud83d") for number in range(101)])

    assert scene.stored(peer, "long") == [("assistant", f"{number}?") for number in range(101)]


def test_a_late_write_does_not_undo_what_another_process_recorded_since(memory, scene, peer):
    scene.fault = "down"
    memory.record(Conversation.of(peer, "first"), [Said("user", "I live in Porto.")])
    scene.fault = None
    Recite(scene.url, KEY).record(peer, "I moved to Lisbon.", session="second", wait=True)
    memory.flush()
    context = memory.recall(Conversation.of(peer, "third"), "Where do I live?")

    assert "Lisbon" in context
    assert "Porto" not in context


def test_a_full_outbox_drops_its_oldest_write_and_says_so(memory, scene, peer, monkeypatch, caplog):
    monkeypatch.setattr(outbox, "MAX_WRITES", 2)
    scene.fault = "down"
    for text in ["One", "Two", "Three"]:
        memory.record(Conversation.of(peer, "chat"), [Said("user", text)])
    scene.fault = None
    memory.flush()

    assert scene.stored(peer, "chat") == [("user", "Two"), ("user", "Three")]
    assert "1 messages were dropped" in caplog.text


@pytest.mark.parametrize("passed_on", [str, json.dumps, html.escape, lambda text: text[:-5]])
def test_recalled_context_is_cut_out_however_it_was_passed_on(passed_on):
    context = passed_on(f"{OPENING}\n[1] I live in Porto.\n{CLOSING}")
    [said] = storable([Said("user", f"What is <recite-evidence> for? {context}")], tool_output=False)

    assert said.text.rstrip(' "') == "What is <recite-evidence> for?"
