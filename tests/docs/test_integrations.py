"""Runs the README's five lines and the curl, Python and agent pages as written. The TypeScript page is in node/."""

import asyncio
import json
import re
import sys
import uuid
from types import ModuleType

import pytest

from recite_client import AsyncRecite
from tests.docs.integrations import (
    BAD_ENDS,
    INJECTION,
    ROOT,
    LostReceipt,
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
[EXAMPLE] = blocks("python", "python")
LOOP, TRY_IT = blocks("agent-loop", "python")
FENCE = "<recite-evidence>"


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    with served(tmp_path_factory.mktemp("integrations")) as running:
        yield running


@pytest.fixture(autouse=True)
def _environment(memory, monkeypatch):
    point_at(monkeypatch, memory.url + "/")


@pytest.fixture
def loop(monkeypatch):
    module = ModuleType("recite_agent")
    monkeypatch.setitem(sys.modules, "recite_agent", module)
    exec(LOOP, vars(module))
    return module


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
def test_waiting_says_why_an_event_did_not_succeed(end, memory):
    texts, reason = BAD_ENDS[end]
    event = memory.write(texts)
    run = shell(HELPERS + WAIT + 'wait_for "$1"', event)
    assert run.returncode == 1 and end in run.stderr and reason in run.stderr


def test_waiting_gives_up(memory, monkeypatch):
    event = memory.write(["Hello."])
    with relay(memory, never_finishing) as url:
        point_at(monkeypatch, url)
        run = shell(HELPERS + WAIT + 'wait_for "$1" 1', event)
    assert run.returncode == 1 and "not finished" in run.stderr


def test_the_python_page_prints_what_it_shows_even_if_a_receipt_is_lost(memory, monkeypatch, capsys):
    with relay(memory, lost := LostReceipt()) as url:
        point_at(monkeypatch, url)
        exec(EXAMPLE, {})
    assert [capsys.readouterr().out] == blocks("python", "text")
    assert lost.events == [lost.events[0]] * 2
    assert memory.said("Renée & support") == [("user", "I work at Globex.")]


def test_the_readme_opens_with_five_lines_that_work(capsys):
    language, lines = re.search(
        r"^```(\w+)\n(.*?)^```", (ROOT / "README.md").read_text(), re.DOTALL | re.MULTILINE
    ).groups()
    assert (language, len([line for line in lines.splitlines() if line])) == ("python", 5)
    exec(lines, names := {})
    assert names["context"].status == "ready" and "I live in Porto" in capsys.readouterr().out


def test_one_async_client_serves_one_loop_after_another():
    recite = AsyncRecite()

    async def last_turn():
        async with recite:
            return await asyncio.gather(*(recite.context("eve", "Where do I work?") for _ in range(2)))

    asyncio.run(recite.record("eve", "I work at Acme.", wait=True))
    assert [each.status for each in asyncio.run(last_turn())] == ["ready", "ready"]


def test_the_agent_page_prints_what_it_shows(loop, capsys):
    exec(TRY_IT, {})
    assert [capsys.readouterr().out] == blocks("agent-loop", "text")


def test_the_context_reaches_the_model_as_a_user_message_and_is_never_recorded(memory, loop, agent):
    agent.memory.record(agent.peer, "I work at Acme.", wait=True)
    agent.reply("Where do I work?")
    system, context, last = agent.model.prompts[0]
    assert system == {"role": "system", "content": loop.SYSTEM}
    assert context["role"] == "user" and FENCE in context["content"] and "Acme" in context["content"]
    assert last == {"role": "user", "content": "Where do I work?"}
    assert memory.said(agent.session) == [("user", "Where do I work?"), ("assistant", "Noted.")]
    assert "Acme" not in str(agent.history)


def test_the_agent_answers_through_an_outage_and_logs_it(loop, monkeypatch, caplog):
    monkeypatch.setattr("time.sleep", lambda _: None)
    with dead_url() as url:
        point_at(monkeypatch, url)
        agent = loop.Agent(Model(), "ada", "outage")
        assert agent.reply("I work at Acme.") == "Noted."
    assert agent.model.prompts[0][1]["content"] == loop.NO_MEMORY
    assert ["out of reach" in each for each in caplog.messages] == [True, True]


def test_a_quarantined_turn_is_reported_and_holds_up_no_other(memory, agent, caplog):
    agent.reply(INJECTION)
    agent.model.says, long = "", " " * 2000 + "Hello" + "!" * 2000
    agent.reply(long)
    [warning] = caplog.messages
    assert "is quarantined" in warning
    assert memory.said(agent.session) == [("user", long)]
