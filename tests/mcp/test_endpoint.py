"""/mcp as HTTP: who is let in, the limits, and what is logged."""

import base64
import codecs
import json
import logging

import pytest
from jsonschema import Draft202012Validator

from recite.domain.errors import Unavailable
from recite.services.telemetry import logger
from tests.harness import ADMIN_KEY
from tests.mcp.calls import DESTRUCTIVE, NAMES, READS, call, refusal, request
from tests.services.calls import race
from tests.services.notes.calls import ok

pytestmark = pytest.mark.parametrize("table", ["sqlite"], indirect=True)

LIST = request("tools/list")
PATHS = ("/mcp", "/mcp/agent")
PRIVATE = "zebrafinch"


class Failing:
    def __init__(self, error):
        self._error = error

    def __getattr__(self, name):
        raise self._error


def test_each_tool_is_described_for_a_model(alice):
    tools = {tool["name"]: tool for tool in ok(alice.post("/mcp", json=LIST))["result"]["tools"]}
    assert set(tools) == NAMES
    assert {name for name, tool in tools.items() if tool["annotations"]["readOnlyHint"]} == READS
    assert {name for name, tool in tools.items() if tool["annotations"]["destructiveHint"]} == DESTRUCTIVE
    for tool in tools.values():
        assert len(tool["description"]) > 100
        assert "$ref" not in str(tool["inputSchema"]) and "null" not in json.dumps(tool["inputSchema"])
        assert all(field["description"] for field in tool["inputSchema"]["properties"].values())
        for schema in (tool["inputSchema"], tool["outputSchema"]):
            Draft202012Validator.check_schema(schema)
            assert schema["type"] == "object"
    assert {"status", "citations", "conflicts", "warnings"} <= set(tools["ask"]["outputSchema"]["properties"])
    assert set(tools["add_messages"]["inputSchema"]["required"]) == {"peer_id", "session_id", "messages"}


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
def test_an_older_client_shakes_hands_on_any_host_and_gets_no_session(alice, version):
    hello = request("initialize", protocolVersion=version, capabilities={}, clientInfo={"name": "a", "version": "1"})
    response = alice.post("/mcp/", json=hello, headers={"Host": "memory.example.com", "Origin": "http://localhost:1"})
    assert ok(response)["result"]["protocolVersion"] == version
    assert response.headers["content-type"] == "application/json" and "mcp-session-id" not in response.headers
    alice.headers["MCP-Protocol-Version"] = version
    assert alice.post("/mcp", json={"jsonrpc": "2.0", "method": "notifications/initialized"}).status_code == 202
    assert call(alice, "get_core")["count"] == 0


def test_a_key_is_needed_and_only_post_is_served(deployment, alice):
    for key in (None, "wrong"):
        response = deployment.client(key).post("/mcp", json=request("tools/call", name="get_core"))
        assert ok(response, 401)["error"]["data"]["code"] == "unauthorized"
        assert response.headers["WWW-Authenticate"] == "Bearer"
    assert deployment.client(ADMIN_KEY).post("/mcp", json=LIST).status_code == 403
    for method in ("GET", "DELETE"):
        response = alice.request(method, "/mcp", headers={"Accept": "text/event-stream"})
        assert (response.status_code, response.headers["Allow"]) == (405, "POST")


def test_a_request_for_a_stream_is_refused_at_once(alice):
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
    headers = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "subscriptions/listen"}
    listen = request("subscriptions/listen", _meta=meta, notifications={"toolsListChanged": True})
    assert alice.post("/mcp", json=listen, headers=headers).json()["error"]["code"] == -32601


def test_a_body_is_json_however_it_is_sent_or_else_a_protocol_error(alice):
    assert ok(alice.post("/mcp", content=codecs.BOM_UTF8 + json.dumps(LIST).encode()))["result"]["tools"]
    for body in (b"", b"{", b"[]", b"\xff", b"[" * 5000):
        assert ok(alice.post("/mcp", content=body), 400)["error"]["code"] in (-32700, -32600)
    assert "add_note" in alice.post("/mcp", json=request("tools/call", name="forget")).json()["error"]["message"]


@pytest.mark.parametrize("path", PATHS)
def test_a_page_is_served_only_from_loopback_or_an_allowed_origin(deployment, alice, path):
    def status(client, origin):
        return client.post(path, json=LIST, headers={"Origin": origin, "Host": "a.example"}).status_code

    for foreign in ("https://a.example", "http://a.example", "null", "", "http://localhost.a.example"):
        assert status(alice, foreign) == 403
    assert status(alice, "http://127.0.0.1:6274") == 200
    listed = deployment.instance(RECITE_ALLOWED_ORIGINS="https://A.example/, app://desk").client("alice-key")
    origins = ("https://a.example", "app://desk", "https://a.example:8443", "http://a.example")
    assert [status(listed, each) for each in origins] == [200, 200, 403, 403]
    assert status(deployment.instance(RECITE_ALLOWED_ORIGINS="*").client("alice-key"), "https://b.example") == 200


@pytest.mark.parametrize("path", PATHS)
def test_an_error_has_its_requests_id_or_none_and_a_batch_is_named(alice, anonymous, path):
    assert ok(anonymous.post(path, json=LIST), 401)["id"] == LIST["id"]
    batch = alice.post(path, json=[LIST, LIST])
    assert "batches are not supported" in ok(batch, 400)["error"]["message"]
    foreign = alice.post(path, json=LIST, headers={"Origin": "https://a.example"})
    modern = alice.post(path, content=b"{", headers={"MCP-Protocol-Version": "2026-07-28"})
    for response in (batch, foreign, modern, alice.post(path, content=b"{"), alice.get(path)):
        assert set(response.json()) == {"jsonrpc", "error"}
        assert int(response.headers["content-length"]) == len(response.content)


def test_open_mode_opens_only_notes_and_never_to_a_web_page(deployment):
    client = deployment.instance(MEM_API_KEYS=None, MARINA_OPEN_API="true").client()
    assert client.post("/mcp", json=LIST).status_code == 401
    client.headers["X-Agent-Name"] = "ada"
    assert call(client, "add_note", content="Open")["note"]["entity_name"] == "ada"
    assert refusal(client, "list_claims", peer_id="ada")["code"] == "unauthorized"
    for origin in ("https://a.example", "http://localhost"):
        assert client.post("/mcp", json=LIST, headers={"Origin": origin}).status_code == 403
    assert deployment.client().post("/mcp", json=LIST, headers={"X-Agent-Name": "ada"}).status_code == 401


def test_the_rate_limit_is_a_tool_error_that_stores_nothing(deployment, alice):
    now = deployment.clock()
    deployment.clock = lambda: now
    limited = deployment.instance(RECITE_RATE_LIMIT="1").client("alice-key")
    call(limited, "get_core")
    assert refusal(limited, "set_core", key="a", value="1")["code"] == "rate_limited"
    response = limited.post("/mcp", json=LIST)
    assert (response.status_code, response.headers["Retry-After"]) == (429, "1")
    assert call(alice, "get_core")["count"] == 0


def test_an_outage_is_a_tool_error_even_while_the_key_is_read(deployment, issue_key):
    down = deployment.instance(Failing(Unavailable("The table is out of reach.")))
    for key in ("alice-key", issue_key("acme").headers["Authorization"].removeprefix("Bearer ")):
        assert refusal(down.client(key), "get_core")["code"] == "unavailable"


def test_only_a_failure_of_the_server_counts_towards_the_alarm(deployment, alice, capsys, monkeypatch):
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    refusal(alice, "get_core", key="missing")
    assert "FailedTools" not in capsys.readouterr().out
    refusal(deployment.instance(Failing(Unavailable("The table is out of reach."))).client("alice-key"), "get_core")
    (line,) = (json.loads(each) for each in capsys.readouterr().out.splitlines() if "FailedTools" in each)
    assert line["FailedTools"] == [1]


def test_requests_and_replies_keep_to_their_sizes(alice):
    assert refusal(alice, "add_note", content="a", padding="x" * 4 * 2**20)["code"] == "too_large"
    largest = base64.b64encode(b"\0" * 3 * 2**20).decode()
    assert call(alice, "ingest_source", filename="a.bin", contentBase64=largest, idempotencyKey="largest-file")["job"]
    assert "4 MiB" in ok(alice.post("/mcp", content=b"x" * 5 * 2**20), 413)["error"]["message"]
    for key in range(20):
        ok(alice.put(f"/mem/core/{key}", json={"value": '"' * 30_000}))
    error = refusal(alice, "get_core")
    assert error["code"] == "too_large" and "limit" in error["next"]
    assert call(alice, "get_core", limit=15)["count"] == 15


def test_callers_on_many_threads_stay_apart(deployment):
    def write(n):
        agent = ("alice", "bob")[n % 2]
        return call(deployment.client(f"{agent}-key"), "set_core", key=str(n), value="v")["entity_name"]

    deployment.client()
    assert race(16, write) == ["alice", "bob"] * 8


def test_no_failure_and_no_log_holds_text_or_a_key(deployment, alice, caplog):
    lines = []
    catcher = logging.Handler()
    catcher.emit = lambda record: lines.append(logger.registered_formatter.format(record))
    # Lambda's own handler is on the root logger.
    loggers = (logger, logging.getLogger())
    for each in loggers:
        each.addHandler(catcher)
    try:
        with caplog.at_level(logging.DEBUG):
            broken = deployment.instance(Failing(KeyError(PRIVATE))).client("alice-key")
            error = refusal(broken, "set_core", key=PRIVATE, value=PRIVATE)
            call(alice, "set_core", key=PRIVATE, value=PRIVATE)
            for message in (
                request("tools/call", name=PRIVATE),
                request("tools/call", name="ask", arguments=PRIVATE),
                {"jsonrpc": "2.0", "method": "notifications/progress", "params": {"progress": PRIVATE}},
                {"jsonrpc": PRIVATE},
            ):
                alice.post("/mcp", json=message)
            logging.getLogger("mcp.server.runner").error("Failed on %s", PRIVATE, exc_info=KeyError(PRIVATE))
    finally:
        for each in loggers:
            each.removeHandler(catcher)
    logged = "".join(lines)
    assert error["code"] == "internal_error" and PRIVATE not in str(error)
    assert all(word in logged for word in ("KeyError", "set_core", "mcp.server.runner"))
    assert PRIVATE not in logged and "alice-key" not in logged
