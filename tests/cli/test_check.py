"""`recite check` against the real handlers in this process, with faults put between the two."""

import json
import signal
from contextlib import closing

import httpx
import pytest

from recite_cli.check import erasing
from recite_client import exchange
from recite_local.sqlite_table import SqliteTable
from tests.cli.conftest import Command
from tests.harness import ADMIN_KEY, Deployment
from tests.services.calls import Peer, W

ALL = ["connect", "note", "write", "derive", "ask", "ingest", "query", "mcp", "erase"]
SCOPES = ["memory.read", "memory.write", "ingest", "query"]


class Site:
    def __init__(self, deployment):
        self.deployment, self.instance = deployment, deployment.default
        self.http = deployment.client("alice-key")
        self.before = self.after = lambda request: None

    def handle(self, request):
        if reply := self.before(request):
            return reply
        reply = self.instance.client().send(request)
        return self.after(request) or reply

    def check(self, *arguments, key="alice-key", status=0):
        report = Command(RECITE_URL="http://localhost", RECITE_API_KEY=key).json("check", *arguments, status=status)
        assert report["ok"] == (status == 0)
        self.left = report["left"]
        return {step["name"]: step for step in report["steps"]}

    def key(self, scopes=SCOPES, **fields):
        body = {"account": "default", "agent": "alice", "scopes": scopes, **fields}
        return self.deployment.client(ADMIN_KEY).post("/admin/keys", json=body).json()["secret"]

    def contents(self):
        lists = [
            self.http.post(f"{W}/{each}/list", json={}).json()["items"] for each in ("peers", "sessions", "events")
        ]
        return [*lists, self.http.get("/mem/notes").json()["notes"], self.http.get("/v1/sources").json()["sources"]]


@pytest.fixture
def site_on(monkeypatch):
    def make(deployment):
        site = Site(deployment)
        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lambda _, request: site.handle(request))
        return site

    monkeypatch.setattr(erasing, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(exchange, "FIRST_PAUSE_SECONDS", 0)
    return make


@pytest.fixture
def site(site_on, tmp_path):
    with closing(SqliteTable(tmp_path / "check.db")) as table:
        yield site_on(Deployment(table))


def named(steps, status):
    return [name for name, step in steps.items() if step["status"] == status]


def on(method, ending, act):
    return lambda request: act() if request.method == method and request.url.path.endswith(ending) else None


def test_every_step_passes_and_existing_memory_is_as_it_was(site_on, deployment):
    site = site_on(deployment)
    sam = Peer(site.http)
    sam.say("I live in Oslo.")
    site.http.post("/mem/notes", json={"content": "The backups run every night."}).raise_for_status()
    before = site.contents(), sam.claims()
    steps = site.check()
    assert named(steps, "ok") == ALL, steps
    assert not any("not checked" in step["detail"] for step in steps.values())
    assert (site.contents(), sam.claims()) == before


@pytest.mark.parametrize(
    ("fields", "skipped"),
    [
        ({"peer_id": "sam"}, ["note", "write", "derive", "erase"]),
        ({"scopes": ["memory.read"]}, ["note", "write", "derive", "ingest", "query", "erase"]),
        ({"scopes": ["ingest", "query"]}, ["note", "write", "derive", "ask", "erase"]),
        ({"scopes": ["memory.write", "ingest", "query"]}, ["note", "derive", "ask"]),
    ],
)
def test_a_limited_key_gets_the_steps_that_are_safe(site, fields, skipped):
    assert named(site.check(key=site.key(**fields)), "skipped") == skipped
    assert not any(site.contents()) and not site.left


@pytest.mark.parametrize(("key", "fix"), [("mistyped-key", "mistyped"), (ADMIN_KEY, "not the admin secret")])
def test_a_wrong_key_ends_the_check(site, key, fix):
    [step] = site.check(key=key, status=1).values()
    assert fix in step["fix"] and "recite keys issue" in step["fix"]


@pytest.mark.parametrize(
    ("status", "body", "fix"),
    [
        (200, "<html>", "RECITE_URL"),
        (404, {"message": "Not Found"}, "RECITE_URL"),
        (403, {"message": "Forbidden"}, "RECITE_URL"),
        (429, {"message": "Too Many Requests"}, "ThrottleRate"),
        (429, {"error": {"code": "rate_limited", "message": "Slow down."}}, "RateLimit"),
        (500, {"message": "Internal Server Error"}, "OutOfMemory"),
        (502, "<html>", "crashed"),
        (503, {"message": "Service Unavailable"}, "concurrent executions"),
        (500, {"error": {"code": "internal_error", "message": "\x1b[2J"}}, "permission"),
    ],
)
def test_a_refusal_is_printed_with_its_likely_fix(listener, monkeypatch, status, body, fix):
    monkeypatch.setattr(exchange, "FIRST_PAUSE_SECONDS", 0)
    listener.reply(status, body)
    failed, advice, summary = listener.recite("check", status=1).stdout.splitlines()
    assert failed.split()[:2] == ["failed", "connect"] and "\x1b" not in failed
    assert fix in advice and summary == "Failed: connect."


def lose():
    raise httpx.ReadError("reset")


def test_a_server_out_of_reach_has_its_exit_code(site):
    site.before = lambda _: lose()
    assert "RECITE_URL" in site.check(status=3)["connect"]["fix"]


def test_a_worker_that_never_runs_is_named_and_erases_when_it_does(site):
    with site.deployment.held():
        steps = site.check("--timeout", 0, status=6)
    assert named(steps, "failed") == ["derive"] and "No worker" in steps["derive"]["fix"]
    assert "when the worker runs" in steps["erase"]["detail"]
    assert site.deployment.drain() == []
    [way] = site.left
    site.http.request(*way.partition(",")[0].split()).raise_for_status()
    assert not any(site.contents())


def test_a_wrong_model_key_is_named_and_leaves_no_failed_event(site, listener):
    listener.reply(401, {})
    site.instance = site.deployment.instance(RECITE_LLM="openai", RECITE_LLM_MODEL="m", RECITE_LLM_URL=listener.url)
    steps = site.check(status=5)
    assert named(steps, "failed") == ["derive"]
    assert "model_unauthorized" in steps["derive"]["detail"] and "LlmKey" in steps["derive"]["fix"]
    assert not any(site.contents())


@pytest.mark.parametrize(("step", "path"), [("note", "/notes"), ("write", "/messages"), ("ingest", "/file")])
def test_a_write_whose_reply_is_lost_is_erased(site, step, path):
    site.after = on("POST", path, lose)
    assert named(site.check(status=3), "failed") == [step]
    assert not any(site.contents())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_waits_for_the_write_and_erases_it(site, number):
    handler = signal.getsignal(number)
    site.before = on("POST", "/messages", lambda: signal.raise_signal(number))
    stored = []
    site.after = on("POST", "/messages", lambda: stored.append(True))
    assert list(site.check(status=130)) == ["connect", "note", "write", "erase"]
    assert stored and not any(site.contents()) and signal.getsignal(number) is handler


def test_an_erasure_that_is_refused_does_not_stop_the_others_and_says_what_is_left(site):
    crash = httpx.Response(500, json={"message": "Internal Server Error"})
    site.before = lambda request: crash if request.method == "DELETE" and "/notes/" in request.url.path else None
    assert named(site.check(status=1), "failed") == ["erase"]
    [way] = site.left
    site.http.request(*way.split()).raise_for_status()
    assert not any(site.contents())


def test_a_failed_tool_call_fails_the_check_though_its_status_is_200(site):
    failure = {"jsonrpc": "2.0", "id": 1, "result": {"isError": True, "content": [{"type": "text", "text": "No."}]}}
    site.before = lambda request: b"tools/call" in request.content and httpx.Response(200, text=json.dumps(failure))
    assert named(site.check(status=1), "failed") == ["mcp"]
