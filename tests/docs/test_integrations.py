"""Runs the curl, Python and agent pages as they are written. The TypeScript page is in node/."""

import json
import sys
import uuid
from contextlib import suppress
from types import ModuleType
from typing import get_args

import pytest

from recite.api.v1.context import MemoryContext
from tests.docs.integrations import (
    BAD_ENDS,
    INJECTION,
    LostReceipt,
    W,
    blocks,
    dead_url,
    never_finishing,
    point_at,
    relay,
    served,
    shell,
)

pytestmark = pytest.mark.xdist_group("integrations")

HELPERS, NOTE, WAIT, ASK = blocks("curl", "sh")
CLIENT, EXAMPLE = blocks("python", "python")
LOOP, TRY_IT = blocks("agent-loop", "python")
FENCE = "<recite-evidence>"


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    with served(tmp_path_factory.mktemp("integrations")) as running:
        yield running


@pytest.fixture(autouse=True)
def _environment(memory, monkeypatch):
    point_at(monkeypatch, memory.url + "/")


def saved_as(name, source, monkeypatch):
    module = ModuleType(name)
    monkeypatch.setitem(sys.modules, name, module)
    exec(source, vars(module))
    return module


@pytest.fixture
def client(monkeypatch):
    return saved_as("recite_client", CLIENT, monkeypatch)


@pytest.fixture
def loop(client, monkeypatch):
    return saved_as("recite_agent", LOOP, monkeypatch)


class Model:
    def __init__(self):
        self.prompts, self.says = [], "Noted."

    def __call__(self, messages):
        self.prompts.append(messages)
        return self.says


@pytest.fixture
def agent(loop):
    return loop.Agent(Model(), f"Zoë {uuid.uuid4()}", f"a & b {uuid.uuid4()}")


def test_the_curl_page_runs_as_written_and_its_retry_stores_nothing_twice(memory, monkeypatch):
    with relay(memory, lost := LostReceipt()) as url:
        point_at(monkeypatch, url)
        retried = shell(HELPERS + WAIT + ASK)
    assert retried.returncode == 0, retried.stderr
    assert lost.events == [lost.events[0]] * 2

    point_at(monkeypatch, memory.url + "/")
    run = shell(HELPERS + NOTE + WAIT + ASK)
    assert (run.returncode, run.stderr) == (0, "")
    note, recall, answer = map(json.loads, run.stdout.splitlines())
    assert (recall["results"][0]["id"], recall["results"][0]["content"]) == (note["id"], "We deploy on Fridays")
    shown = json.loads(*blocks("curl", "json"))
    assert answer["status"] == shown["status"]
    assert shown["citations"][0].items() <= answer["citations"][0].items()
    assert memory.said("Zoë & support") == [("user", "Hello! I work at Acme.")]


@pytest.mark.parametrize("block", [NOTE, ASK], ids=["note", "ask"])
def test_curl_stops_at_a_refusal(block, monkeypatch):
    monkeypatch.setenv("RECITE_API_KEY", "wrong")
    run = shell(HELPERS + WAIT + block)
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr.count("error: 401") == 1 and '"error"' in run.stderr


@pytest.mark.parametrize("end", BAD_ENDS)
def test_waiting_says_why_an_event_did_not_succeed(end, memory, client):
    texts, reason = BAD_ENDS[end]
    event = memory.write(texts)
    with pytest.raises(client.ReciteError, match=f"is {end}: .*{reason}"):
        client.Recite().wait(event)
    run = shell(HELPERS + WAIT + 'wait_for "$1"', event)
    assert run.returncode == 1 and end in run.stderr and reason in run.stderr


def test_waiting_gives_up(memory, client, monkeypatch):
    event = memory.write(["Hello."])
    with relay(memory, never_finishing) as url:
        point_at(monkeypatch, url)
        with pytest.raises(client.ReciteError, match="not finished"):
            client.Recite().wait(event, seconds=0.1)
        run = shell(HELPERS + WAIT + 'wait_for "$1" 1', event)
    assert run.returncode == 1 and "not finished" in run.stderr


def test_the_python_page_prints_what_it_shows_even_if_a_receipt_is_lost(memory, client, monkeypatch, capsys):
    with relay(memory, lost := LostReceipt()) as url:
        point_at(monkeypatch, url)
        exec(EXAMPLE, {})
    assert [capsys.readouterr().out] == blocks("python", "text")
    assert lost.events == [lost.events[0]] * 2
    assert memory.said("Renée & support") == [("user", "I work at Globex.")]


def test_python_raises_a_refusal(client, monkeypatch):
    monkeypatch.setenv("RECITE_API_KEY", "wrong")
    with pytest.raises(client.ReciteError, match=r"401.*unauthorized") as refusal:
        client.Recite().call("GET", "/v1/access")
    assert refusal.value.status == 401


def test_the_agent_page_prints_what_it_shows(loop, capsys):
    exec(TRY_IT, {})
    assert [capsys.readouterr().out] == blocks("agent-loop", "text")


# What the peer said on one day, a question, and words of the memory that must reach the model.
STATUSES = {
    "ready": (["I work at Acme."], "Where do I work?", "Acme"),
    "partial": (["My dog is called Pip."], "What is my cat called?", "Pip"),
    "insufficient_evidence": (["I work at Acme."], "What is my blood type?", None),
    "conflicted": (["I live in Oslo.", "I live in Lima."], "Where do I live?", None),
    "withheld": ([INJECTION], "Where do I work?", None),
}


@pytest.mark.parametrize("status", get_args(MemoryContext.model_fields["status"].annotation))
def test_the_model_gets_evidence_only_when_the_status_allows(status, memory, client, loop, agent):
    texts, question, remembered = STATUSES[status]
    for text in texts:
        with suppress(client.ReciteError):
            agent.recite.wait(memory.write([text], agent.peer, created_at="2024-05-01"))

    turn = agent.reply(question)

    assert (turn.status, bool(turn.citations)) == (status, bool(remembered))
    system, *evidence, last = agent.model.prompts[0]
    assert system == {"role": "system", "content": f"{loop.SYSTEM} {loop.GUIDANCE[status]}"}
    assert last == {"role": "user", "content": question}
    quoted = [
        (each["role"], each["content"].startswith(FENCE), str(remembered) in each["content"]) for each in evidence
    ]
    assert quoted == ([("user", True, True)] if remembered else [])
    assert memory.said(agent.session) == [("user", question), ("assistant", "Noted.")]
    assert FENCE not in str(agent.history)


def test_evidence_with_an_unknown_status_is_not_used(memory, agent):
    agent.reply("I work at Acme.")

    def renamed(path, status, body):
        return status, body | ({"status": "novel"} if path.endswith("/ask") else {})

    with relay(memory, renamed) as url:
        agent.recite.http.base_url = url
        turn = agent.reply("Where do I work?")
    assert (turn.status, turn.citations) == ("unavailable", [])
    assert turn.warnings == ["Answered without memory. Unknown status: novel"]
    assert [each["content"] for each in agent.model.prompts[1][1:]] == ["I work at Acme.", "Noted.", "Where do I work?"]


def test_the_agent_answers_through_an_outage_and_then_records_each_message_once(memory, loop, agent):
    with dead_url() as url:
        agent.recite.http.base_url = url
        turn = agent.reply("I work at Acme.")
    assert (turn.text, turn.status) == ("Noted.", "unavailable")
    assert agent.model.prompts[0][0]["content"].endswith(loop.GUIDANCE["unavailable"])
    assert turn.warnings[0].startswith("Answered without memory. Recite is unreachable")
    assert turn.warnings[1].startswith("2 messages are waiting")

    with relay(memory, LostReceipt()) as url:
        agent.recite.http.base_url = url
        assert agent.reply("Hello again.").warnings[-1].startswith("4 messages are waiting")
        assert agent.flush() == []
    assert [text for _, text in memory.said(agent.session)] == ["I work at Acme.", "Noted.", "Hello again.", "Noted."]


def test_a_refused_or_quarantined_message_is_reported_and_holds_up_no_other(memory, agent):
    agent.model.says = ""
    held, refused = agent.reply(INJECTION).warnings
    assert "is quarantined" in held
    assert "not recorded" in refused and "must not be empty" in refused

    agent.model.says, long = "Noted.", " " * 2000 + "Hello" + "!" * 2000
    assert agent.reply(long).status != "unavailable"
    assert memory.said(agent.session) == [("user", long), ("assistant", "Noted.")]
    events = memory.http.post(f"{W}/events/list", json={"status": "quarantined"}).raise_for_status().json()["items"]
    assert agent.peer in [event["peer_id"] for event in events]
