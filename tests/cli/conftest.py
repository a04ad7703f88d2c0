import json
import ssl
import threading
import uuid
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from recite_cli.main import main
from tests.harness import ADMIN_KEY
from tests.server import serve

KEY = "example-key-0123456789abcdef"
_default_context = cache(ssl.create_default_context)


class Command:
    """Runs `recite` in this process."""

    def __init__(self, **env):
        # Naming a variable makes the runner restore it after the command has set it.
        self.env = dict.fromkeys(["POWERTOOLS_METRICS_DISABLED", "FORCE_COLOR", "TTY_COMPATIBLE", "NO_COLOR"]) | env

    def __call__(self, *arguments, status=0, input=None, charset="utf-8", **env):
        runner = CliRunner(charset, env=self.env | env, catch_exceptions=False)
        result = runner.invoke(main, [str(each) for each in arguments], input=input, prog_name="recite")
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def error(self, *arguments, status=1, **options):
        result = self(*arguments, status=status, **options)
        assert result.stdout == ""
        return result.stderr


@pytest.fixture(autouse=True)
def _load_certificates_once(monkeypatch):
    """Each new client loads them, which takes longer than its command."""
    monkeypatch.setattr(ssl, "create_default_context", _default_context)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Tests that use it are in the xdist group `cli`, so that it starts once."""
    with serve(tmp_path_factory.mktemp("cli"), RECITE_URL_ALLOW="127.0.0.1") as running:
        yield running


@pytest.fixture
def account():
    return uuid.uuid4().hex


@pytest.fixture
def recite(server, account):
    """With the admin secret, and a key of a new account."""
    command = Command(RECITE_URL=server.url, RECITE_ADMIN_KEY=ADMIN_KEY)
    command.env["RECITE_API_KEY"] = command("keys", "issue", "agent", "--account", account).stdout.strip()
    return command


@pytest.fixture
def http(server, recite):
    """A client with the command's key, to see what it stored."""
    return server.client(recite.env["RECITE_API_KEY"])


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers))
        replies = self.server.replies
        status, body, headers = replies.pop(0) if len(replies) > 1 else replies[0]
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


class Listener(HTTPServer):
    """Something else on loopback. It gives its replies in turn, and then the last for ever."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.replies = [], []
        self.recite = Command(RECITE_URL=self.url, RECITE_API_KEY=KEY, RECITE_ADMIN_KEY=KEY)

    def reply(self, status, body, **headers):
        self.replies.append((status, body, headers))


@pytest.fixture
def listener():
    with Listener() as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()
