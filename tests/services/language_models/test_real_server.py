"""Against a real model on llama.cpp, Ollama or the like. Opt in with TEST_LLM_URL, and name it in TEST_LLM_MODEL."""

import os

import pytest

from tests.services.calls import Peer

URL = os.environ.get("TEST_LLM_URL")
TEXT = "I keep bees."
pytestmark = pytest.mark.skipif(not URL, reason="TEST_LLM_URL names no model server")


def peer_with(deployment, max_tokens):
    settings = {
        "RECITE_LLM": "openai",
        "RECITE_LLM_URL": URL,
        "RECITE_LLM_MODEL": os.environ.get("TEST_LLM_MODEL", "m"),
    }
    limits = {"RECITE_LLM_MAX_TOKENS": str(max_tokens), "RECITE_LLM_SECONDS": "120"}
    return Peer(deployment.instance(**settings, **limits, RECITE_EMBEDDER="none").client("alice-key"))


def test_the_server_keeps_to_the_schema(lite):
    """A small model may misquote, and then code drops its claim with a warning."""
    sam = peer_with(lite, 1024)
    event = sam.say(TEXT)
    assert sam.claims() or event["warnings"]


def test_the_server_stops_at_the_token_limit(lite):
    assert peer_with(lite, 2).say(TEXT, status="failed")["error"]["code"] == "model_cut_off"
