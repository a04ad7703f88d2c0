"""Tool calls as plain HTTP, and a tour of every tool by the official client."""

import json
import re
from contextlib import asynccontextmanager

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.services.notes.calls import ok

READS = {"get_event", "ask", "get_context", "list_claims", "get_claim", "recall", "get_core"}
DESTRUCTIVE = {"correct_claim", "withdraw_claim", "delete_note", "set_core"}
NAMES = READS | DESTRUCTIVE | {"add_messages", "ingest_source", "add_note", "link_notes"}


def request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def result_of(client, tool, **arguments):
    return ok(client.post("/mcp", json=request("tools/call", name=tool, arguments=arguments)))["result"]


def call(client, tool, **arguments):
    result = result_of(client, tool, **arguments)
    assert not result.get("isError"), result
    assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
    return result["structuredContent"]


def refusal(client, tool, **arguments):
    result = result_of(client, tool, **arguments)
    assert result["isError"] and "structuredContent" not in result, result
    error = json.loads(result["content"][0]["text"])["error"]
    assert error["message"] and error["next"]
    return error


class Agent:
    """The tools of /mcp/agent."""

    def __init__(self, client, peer=None):
        self.client, self.params = client, {"peer": peer} if peer else {}

    def result(self, tool, **arguments):
        """The text, and whether it is an error."""
        body = request("tools/call", name=tool, arguments=arguments)
        result = ok(self.client.post("/mcp/agent", params=self.params, json=body))["result"]
        assert "structuredContent" not in result
        (part,) = result["content"]
        return part["text"], bool(result.get("isError"))

    def call(self, tool, **arguments):
        text, failed = self.result(tool, **arguments)
        assert not failed, text
        return text

    def refusal(self, tool, **arguments):
        text, failed = self.result(tool, **arguments)
        assert failed, text
        return text

    def search(self, query, **arguments):
        return self.call("search", query=query, **arguments)

    def remember(self, content, **arguments):
        return re.match(r"Remembered as \[(\w+)\]", self.call("remember", content=content, **arguments))[1]


def items(text):
    """The stored text of each item in a list, by its id."""
    return {name: json.loads(said) for name, said in re.findall(r'^\[([\w-]+)\] .*?: (".*")$', text, re.M)}


def status_of(text):
    return text.splitlines()[0].removeprefix("status: ")


@asynccontextmanager
async def over_http(url, headers, mode="auto", **options):
    async with (
        httpx2.AsyncClient(headers=headers, timeout=240, trust_env=False, **options) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode, cache=None) as client,
    ):
        yield client


async def tour(client, peer):
    """The client itself checks each result against the tool's output schema."""
    assert sorted(tool.name for tool in (await client.list_tools()).tools) == sorted(NAMES)
    called = set()

    async def use(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        called.add(tool)
        return result.structured_content

    async def finish(event_id):
        with anyio.fail_after(200):
            while (event := await use("get_event", event_id=event_id))["status"] in ("queued", "running"):
                await anyio.sleep(0.05)
        assert event["status"] == "succeeded", event

    kiln = f"The kiln of {peer} fires at 1260 °C."
    source = (await use("ingest_source", filename="kiln.md", content=kiln, idempotencyKey=f"kiln-of-{peer}"))["job"]
    await finish(source["id"])
    said = [{"role": "user", "content": "Hi 👋 I live in Tromsø."}]
    receipt = await use("add_messages", peer_id=peer, session_id="chat", messages=said, source_ids=[source["id"]])
    await finish(receipt["event_id"])
    answer = await use("ask", peer_id=peer, query="Where do I live?", preset="efficient")
    assert "Tromsø" in answer["citations"][0]["excerpt"]
    assert kiln in (await use("get_context", peer_id=peer, query="kiln fires", preset="efficient"))["context"]

    (claim,) = (await use("list_claims", peer_id=peer))["items"]
    fixed = await use(
        "correct_claim", claim_id=claim["id"], head_revision=claim["head_revision"], content="Lives in Bodø."
    )
    await use("withdraw_claim", claim_id=claim["id"], head_revision=fixed["head_revision"])
    history = (await use("get_claim", claim_id=claim["id"]))["history"]
    assert [entry["event"] for entry in history] == ["ADD", "UPDATE", "DELETE"]

    old, new = [(await use("add_note", content=f"{peer} deploys on {day}"))["id"] for day in ("Fridays", "Mondays")]
    await use("link_notes", source=new, target=old, relationship="supersedes")
    await use("delete_note", note_id=old)
    found = [note["id"] for note in (await use("recall", query=f"{peer} deploys", explain=True))["results"]]
    assert new in found and old not in found
    written = await use("set_core", key=f"goal/{peer}", value="Ship it", if_match=0)
    assert await use("get_core", key=f"goal/{peer}") == written
    assert written in (await use("get_core"))["entries"]

    stale = await client.call_tool("set_core", {"key": f"goal/{peer}", "value": "Wait", "if_match": 0})
    assert stale.is_error and "precondition_failed" in stale.content[0].text
    assert called == NAMES
