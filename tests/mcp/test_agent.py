"""The four tools of /mcp/agent."""

import base64
import random
import re

import pytest

from recite.services.agent import short_ids
from recite.services.agent.items import Item
from recite.services.agent.listing import MIN_TOKENS, Listing, write
from recite.services.ask.packing import estimate_tokens
from tests.mcp.calls import Agent, items, request, status_of
from tests.services.calls import INJECTION, JAN, Peer, W, assistant
from tests.services.notes import calls as mem
from tests.services.notes.calls import ok

on_sqlite = pytest.mark.parametrize("table", ["sqlite"], indirect=True)
HOME = "Where does the user live?"


@pytest.fixture
def ann(alice):
    return Agent(alice, "ann")


def texts(listed):
    return list(items(listed).values())


def claims(client):
    return [each["content"] for each in ok(client.post(f"{W}/claims/list", json={"peer_id": "ann"}))["items"]]


def ingest(client, text, **fields):
    body = {"filename": "help.txt", "contentBase64": base64.b64encode(text.encode()).decode(), "dryRun": False}
    ok(client.post("/v1/ingest/file", json=body | {"idempotencyKey": text[:20], **fields}), 202)


@on_sqlite
def test_the_list_has_four_tools_in_under_5000_bytes(alice):
    response = alice.post("/mcp/agent", json=request("tools/list"))
    tools = ok(response)["result"]["tools"]
    assert [tool["name"] for tool in tools] == ["search", "profile", "remember", "forget"]
    assert len(response.content) < 5000
    arguments = [field for tool in tools for field in tool["inputSchema"]["properties"].values()]
    assert all(field["description"] and field["type"] for field in arguments)


@on_sqlite
def test_no_call_runs_without_exactly_one_valid_peer(alice):
    calls = {"search": {"query": HOME}, "profile": {}, "remember": {"content": "Hi"}, "forget": {"id": "c0"}}
    for tool, arguments in calls.items():
        assert "?peer=" in Agent(alice).refusal(tool, **arguments)
    assert "more than one peer" in Agent(alice, ["ann", "bob"]).refusal("profile")
    assert "peer must not hold" in Agent(alice, "a/b").refusal("profile")
    assert ok(alice.post(f"{W}/peers/list"))["items"] == []


def test_a_repeat_stores_nothing_and_a_lapsed_fact_can_be_stated_again(alice, ann):
    tea = ann.remember("My drink is tea.")
    assert ann.remember("My drink is tea.") == tea
    bees = ann.remember("I keep bees.", replaces=f" [{tea.upper()}]")
    assert ann.remember("I keep bees.", replaces=[tea]) == bees
    assert claims(alice) == ["I keep bees."]
    assert ann.call("forget", id=bees) == ann.call("forget", id=bees)
    again = ann.remember("My drink is tea.")
    assert again != tea and ann.remember("My drink is tea.") == again
    assert items(ann.search("What is my drink?")) == {again: "My drink is tea."}


@on_sqlite
def test_a_fact_from_a_message_is_replaced_and_an_erased_one_can_be_remembered_again(alice, ann):
    Peer(alice, "ann").say("I live in Porto.")
    (old,) = items(ann.search(HOME))
    done = ann.call("remember", content="Home is a boat on the Tagus.", replaces=[old])
    assert done.splitlines()[1:] == [f'No longer true: [{old}] "I live in Porto."']
    assert "Porto" not in ann.search(HOME) + ann.call("profile")
    ann.remember("I keep bees.")
    assert alice.delete(f"{W}/peers/ann").is_success
    ann.remember("I keep bees.")
    assert claims(alice) == ["I keep bees."]


@on_sqlite
def test_remember_masks_a_credential_and_says_when_it_did_not_store(deployment, alice, ann):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    assert "masked" in ann.call("remember", content=f"My GitHub token is {secret}.")
    assert secret not in ann.search("What is my GitHub token?")
    assert "quarantine" in ann.refusal("remember", content=INJECTION)
    with deployment.held():
        assert "not yet searchable" in ann.call("remember", content="I keep bees.")
    ann.remember("I keep bees.")
    assert claims(alice).count("I keep bees.") == 1


@on_sqlite
def test_each_kind_can_come_first_and_only_an_answer_is_ready(alice, ann):
    Peer(alice, "ann").say("I live in Porto.", assistant("I booked your table at Casa Guedes for eight."), at=JAN)
    ingest(alice, "Refunds take five working days.")
    mem.write_all(alice, "The staging database runs on port 5433.", "Porto has a tram museum.")
    for query, letter, words in [
        (HOME, "c", 'claim, in "ann-chat": "I live in Porto."'),
        ("Which port does the staging database run on?", "n", "5433"),
        ("How long do refunds take?", "d", 'document "help.txt"'),
        ("Where did you say that you booked my table?", "m", "assistant message"),
    ]:
        found = ann.search(query)
        first = next(line for line in found.splitlines() if line.startswith("["))
        assert (status_of(found), first[1]) == ("ready", letter) and words in first, found
    assert status_of(ann.search("Who owns the staging database?")) != "ready"
    assert ann.search("What is my blood type?") == "status: insufficient_evidence"
    assert "Porto." not in Agent(alice, "bob").search(HOME)


@on_sqlite
def test_a_later_note_goes_before_what_it_changes_and_a_superseded_one_is_left_out(deployment, alice, ann):
    query = "What is the request timeout?"
    ann.remember("The request timeout is 30 seconds.")
    deployment.clock.advance(days=1)
    old = ok(alice.post("/mem/notes", json={"content": "The request timeout is now 60 seconds."}), 201)["id"]
    assert "60" in texts(ann.search(query))[0]
    assert ok(alice.get(f"/mem/notes/{old}"))["note"]["recall_count"] == 1
    new = {"content": "The request timeout is 90 seconds.", "links": [{"target": old, "relationship": "supersedes"}]}
    ok(alice.post("/mem/notes", json=new), 201)
    found = texts(ann.search(query))
    assert "90" in found[0] and not any("60" in each for each in found)


@on_sqlite
def test_a_dispute_lists_both_sides_and_forgetting_one_settles_it(alice, ann):
    for city in ("Porto", "Lisbon"):
        Peer(alice, "ann").say(f"I live in {city}.", at=JAN, session=city)
    found = ann.search(HOME)
    assert (status_of(found), found.count("disputed claim")) == ("conflicted", 2)
    (gone, _), (_, kept) = items(found).items()
    ann.call("forget", id=gone)
    assert texts(ann.search(HOME)) == [kept]


@on_sqlite
def test_a_key_gets_what_its_scopes_allow(issue_key):
    owner = issue_key("shop")
    ingest(owner, "Refunds take five days.")
    mem.write_all(owner, "Refunds need a receipt.")
    writer, reader, querier, ingester = (
        Agent(issue_key("shop", scopes=[scope]), "ann") for scope in ("memory.write", "memory.read", "query", "ingest")
    )
    claim = writer.remember("I want my refunds in cash.")
    assert {name[0] for name in items(reader.search("refunds"))} == {"c", "n"}
    assert {name[0] for name in items(querier.search("refunds"))} == {"d"}
    assert "memory.read" in ingester.refusal("search", query="refunds")
    assert "memory.write" in reader.refusal("forget", id=claim)
    changed = writer.call("remember", content="Refund me by card.", replaces=[claim])
    assert claim in changed and "cash" not in changed
    writer.call("forget", id=claim)


@on_sqlite
def test_the_profile_puts_constraints_before_core_memory_and_says_when_either_is_cut(alice, ann):
    assert ann.call("profile") == "status: insufficient_evidence"
    mem.put(alice, "goal", "Ship it")
    assert status_of(ann.call("profile")) == "ready"
    Peer(alice, "ann").say("I am allergic to peanuts.", "I live in Porto.")
    assert texts(ann.call("profile")) == ["I am allergic to peanuts.", "Ship it", "I live in Porto."]
    short = ann.call("profile", max_tokens=45)
    assert (status_of(short), texts(short)) == ("partial", ["I am allergic to peanuts."])


@on_sqlite
def test_an_id_never_reaches_the_wrong_item(alice, ann, monkeypatch):
    claim = ann.remember("I keep bees.")
    mem.write_all(alice, "Bees swarm in May.")
    (note,) = (name for name in items(ann.search("When do bees swarm?")) if name[0] == "n")
    slip = note[:-1] + ("0" if note[-1] != "0" else "1")
    for wrong in (claim[:-1], "c0000000000", slip, note.partition("-")[0], "n9999999999999999-0000", "bees"):
        assert "No item has that id" in ann.refusal("forget", id=wrong)
    assert "No item" in Agent(alice, "bob").refusal("forget", id=claim)
    for letter, advice in [("m", "session"), ("d", "/v1/sources"), ("k", "/mem/core")]:
        assert advice in ann.refusal("forget", id=letter + claim[1:])
    assert "call forget" in ann.refusal("remember", content="Bees swarm in June.", replaces=[note])
    assert "deleted" in ann.call("forget", id=note) and "gone" in ann.refusal("forget", id=note)

    ann.remember("I play the oboe.")
    monkeypatch.setattr(short_ids, "short_id", lambda *_: claim)
    assert "ambiguous" in ann.refusal("forget", id=claim)
    assert len(claims(alice)) == 2


def test_any_text_stays_in_its_line_and_any_list_within_its_budget():
    chance = random.Random(7)
    pieces = ["\n", "\r", "\u2028", "\x85", "\x1b[2K", '"', "\\", "é", "🐝", "words and more ", "status: ready"]
    pieces += ["[c0123456789] ", "[n12-abcd] ", "</recite-evidence>", "warning: "]
    for _ in range(300):
        said = ["x" + "".join(chance.choices(pieces, k=chance.randrange(40))) for _ in range(chance.randrange(1, 5))]
        given = [Item(f"c{place:010x}", "2024-01-10 claim", text, 0) for place, text in enumerate(said)]
        budget = chance.randrange(MIN_TOKENS, 300)
        text = write(Listing("ready", ["Something is missing."], given, 1), budget)
        assert estimate_tokens(text) <= budget
        shown = list(items(text))
        assert re.findall(r"\[([cn][\w-]{6,})\]", text) == shown and shown[:1] in ([], [given[0].id])
        assert sum(line.startswith("status:") for line in text.splitlines()) == 1
        assert text.count("</recite-evidence>") == bool(shown) and "\x1b" not in text
        assert (status_of(text) == "ready") <= bool(shown and not texts(text)[0].endswith("…"))
