"""The official client, over HTTP and stdio with the settings in docs/mcp.md, and through the Lambda handler."""

import json
import os
import re
import socket
import subprocess

import anyio
import anyio.to_thread
import httpx
import httpx2
import pytest
from mcp import Client, StdioServerParameters, types

from recite_cli.mcp_stdio import Forwarder
from recite_tooling.paths import ROOT
from tests.harness import bearer
from tests.mcp.calls import NAMES, items, over_http, request, status_of, tour
from tests.server import RECITE, serve

pytestmark = pytest.mark.xdist_group("mcp")

PAGE = (ROOT / "docs" / "mcp.md").read_text()
VERSIONS = {"auto": "2026-07-28", "legacy": "2025-11-25"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("mcp"), MEM_API_KEYS="secret:agent") as running:
        yield running


def settings(server, having):
    blocks = re.findall(r"```json\n(.*?)```", PAGE.replace("http://127.0.0.1:3300", server.url), re.S)
    (found,) = (each for block in blocks for each in json.loads(block).get("mcpServers", {}).values() if having in each)
    return found


def take_the_tour(connection, peer, version):
    async def run():
        async with connection as client:
            assert client.protocol_version == version
            await tour(client, peer)

    anyio.run(run)


def relay(lines, *flags, **env):
    command = [RECITE, "mcp", *flags]
    return subprocess.run(command, input=lines, env=os.environ | env, capture_output=True, text=True, timeout=120)


def test_the_page_lists_every_tool():
    assert sorted(
        re.findall(r"^\| `([a-z_]+)` \|", PAGE.partition("## Tools")[2].partition("\n## ")[0], re.M)
    ) == sorted(NAMES)


@pytest.mark.parametrize("mode", VERSIONS)
def test_every_tool_over_http(server, mode):
    given = settings(server, "url")
    take_the_tour(over_http(given["url"], given["headers"], mode), f"http-{mode}", VERSIONS[mode])


@pytest.mark.parametrize("mode", VERSIONS)
def test_every_tool_over_stdio(server, mode):
    given = settings(server, "command")
    command = StdioServerParameters(**given | {"command": str(RECITE.with_name(given["command"]))})
    take_the_tour(Client(command, mode=mode), f"stdio-{mode}", VERSIONS[mode])


async def three_conversations(connect, names_the_old_claim):
    async def use(client, tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.content[0].text

    async with connect() as first:
        await use(first, "remember", content="I live in Porto.")
    async with connect() as second:
        known = items(await use(second, "search", query="Where does the user live?"))
        assert list(known.values()) == ["I live in Porto."]
        await use(second, "remember", content="I moved to Lisbon.", replaces=list(known) if names_the_old_claim else [])
    async with connect() as third:
        found = await use(third, "search", query="Where does the user live?")
        assert (status_of(found), list(items(found).values())) == ("ready", ["I moved to Lisbon."])
        assert "Porto" not in await use(third, "profile")
        await use(third, "forget", id=next(iter(items(found))))
        assert not items(await use(third, "search", query="Where does the user live?"))


@pytest.mark.parametrize(("mode", "names_the_old_claim"), [("auto", True), ("legacy", False)])
def test_a_third_conversation_is_given_only_the_changed_fact(server, mode, names_the_old_claim):
    url = f"{server.url}/mcp/agent?peer=agent-{mode}"
    anyio.run(three_conversations, lambda: over_http(url, bearer("secret"), mode), names_the_old_claim)


def test_the_relay_serves_the_four_tools_for_a_peer(server):
    line = json.dumps(request("tools/call", name="remember", arguments={"content": "I keep bees."}))
    done = relay(line, "--peer", "Zoë & co", RECITE_URL=server.url, RECITE_API_KEY="secret")
    assert "Remembered as" in done.stdout, done.stdout + done.stderr
    with httpx.Client(headers=bearer("secret"), trust_env=False) as http:
        claims = http.post(f"{server.url}/v1/workspaces/default/claims/list", json={"peer_id": "Zoë & co"})
    assert "I keep bees." in claims.text


@pytest.mark.parametrize("table", ["sqlite"], indirect=True)
def test_every_tool_twice_through_one_warm_handler(anonymous):
    async def invoke(sent):
        # Always on the same thread, and so the same event loop, as in Lambda.
        reply = await anyio.to_thread.run_sync(
            lambda: anonymous.request(sent.method, "/mcp", headers=sent.headers.raw, content=sent.content)
        )
        return httpx2.Response(reply.status_code, headers=reply.headers.raw, content=reply.content)

    async def run():
        for peer in ("first", "second"):
            transport = httpx2.MockTransport(invoke)
            async with over_http("http://localhost/mcp", bearer("alice-key"), transport=transport) as client:
                await tour(client, peer)

    anyio.run(run)


def test_the_relay_answers_each_request_with_its_refused_key_and_ends_with_its_input(server):
    lines = [json.dumps(request(method) | {"id": method}) for method in ("initialize", "tools/list")]
    done = relay("\n".join([lines[0], "not JSON", lines[1], ""]), RECITE_URL=server.url, RECITE_API_KEY="wrong-key")
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, [reply["id"] for reply in replies]) == (0, ["initialize", "tools/list"])
    assert all("refused RECITE_API_KEY" in reply["error"]["message"] for reply in replies)
    assert "refused RECITE_API_KEY" in done.stderr and "wrong-key" not in done.stdout + done.stderr


def test_the_relay_sends_nothing_without_a_key():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        done = relay(json.dumps(request("tools/list")), RECITE_URL=f"http://127.0.0.1:{listener.getsockname()[1]}")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert (done.returncode, done.stdout) == (2, "") and "RECITE_API_KEY" in done.stderr


def test_the_relay_explains_a_server_that_is_down_busy_or_not_recite():
    def message(url="http://localhost", **options):
        with httpx.Client(base_url=url, headers=bearer("a-long-key"), trust_env=False, **options) as http:
            return Forwarder(http).forward(types.JSONRPCRequest(**request("tools/list"))).error.message

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "out of reach" in message(f"http://127.0.0.1:{closed.getsockname()[1]}")
    for status, advice in [(200, "RECITE_URL"), (404, "RECITE_URL"), (429, "Try again"), (504, "Try again")]:
        assert advice in message(
            transport=httpx.MockTransport(lambda _, status=status: httpx.Response(status, json={}))
        )
