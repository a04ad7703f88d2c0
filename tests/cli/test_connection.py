import socket

import pytest

from recite_cli.connection import read_url
from tests.cli.conftest import KEY

pytestmark = pytest.mark.xdist_group("cli")

COMMANDS = [
    *(["demo"], ["note", "x"], ["recall", "x"], ["say", "x"], ["ask", "x"], ["ingest", __file__], ["claims"]),
    *(["claims", verb, "c1"] for verb in ("show", "approve", "withdraw")),
    *(["claims", "correct", "c1", "x"], ["export"], ["import", __file__], ["reindex"], ["keys", "list"]),
    *(["keys", verb, "k1"] for verb in ("issue", "rotate", "revoke")),
]


@pytest.mark.parametrize("key", [None, " \n", '""', "two\nlines"])
def test_with_no_key_nothing_is_sent(listener, key):
    for arguments in [*COMMANDS, ["mcp"]]:
        variable = "RECITE_ADMIN_KEY" if arguments[0] == "keys" else "RECITE_API_KEY"
        assert variable in listener.recite.error(*arguments, status=2, **{variable: key})
    assert listener.requests == []


def test_no_command_takes_another_service_for_recite(listener):
    listener.reply(200, {"hello": "world"})
    for arguments in COMMANDS:
        assert "did not answer as Recite does" in listener.recite.error(*arguments)


@pytest.mark.parametrize(
    ("status", "body", "headers", "words"),
    [
        (200, "<html>Sign in</html>", {}, "did not answer as Recite does"),
        (502, "<html>Bad gateway</html>", {}, "502"),
        (404, ["no"], {}, "did not answer as Recite does"),
        (400, {"error": None}, {}, "did not answer as Recite does"),
        (302, "", {"Location": "/login?token=abc"}, "redirects to /login,"),
        (403, {"message": "Forbidden"}, {}, "Forbidden (HTTP 403)"),
        (401, {"error": f"Bad \x1b[2J token {KEY}"}, {}, r"Bad \x1b[2J token [key]"),
    ],
)
def test_a_strange_reply_gets_a_clear_message(listener, status, body, headers, words):
    listener.reply(status, body, **headers)
    message = listener.recite.error("recall", "x", "--json")
    assert words in message and KEY not in message and len(listener.requests) == 1


def test_a_server_that_is_not_there_exits_with_3(listener):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assert f"out of reach at {url}" in listener.recite.error("ask", "x", status=3, RECITE_URL=url)


def test_urls_and_keys_work_as_pasted(recite, server, listener):
    key, bare = recite.env["RECITE_API_KEY"], server.url.removeprefix("http://")
    for url in (f" {server.url}/\r\n", bare, f'"{server.url}"', f"{server.url}/console/#/notes", f"{bare}/mcp"):
        recite("claims", RECITE_URL=url)
    for pasted in (f" {key}\r\n", f"'{key}'", f"Bearer {key}", f"\ufeff{key}"):
        recite("claims", RECITE_API_KEY=pasted)
    assert "401" in recite.error("claims", RECITE_API_KEY="clé-東")
    assert "without /v1" in recite.error("claims", RECITE_URL=f"{server.url}/v1")
    recite("claims", http_proxy=listener.url, no_proxy="", NO_PROXY="")
    assert listener.requests == []


@pytest.mark.parametrize(
    ("pasted", "meant"),
    [("memory.example/prod/", "https://memory.example/prod"), ("localhost:1", "http://localhost:1")],
)
def test_a_missing_scheme_is_https_except_on_loopback(monkeypatch, pasted, meant):
    monkeypatch.setenv("RECITE_URL", pasted)
    assert read_url("memory.example") == meant


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("ftp://{}", "http://"),
        ("http://", "host name"),
        ("{}x", "port"),
        ("127.0.0.1:99999", "port"),
        ("http://sam:hunter2@{}", "password"),
        ("http://{}/" + KEY, "holds your key"),
    ],
)
def test_a_bad_url_is_explained_but_not_quoted(listener, url, cause):
    url = url.format(listener.url.removeprefix("http://"))
    message = listener.recite.error("claims", status=2, RECITE_URL=url)
    assert cause in message and KEY not in message and "hunter2" not in message
    assert listener.requests == []


def test_serve_names_the_console_and_mcp(server, recite):
    assert f"{server.url}/console" in server.output and f"{server.url}/mcp" in server.output
