"""What the adapters' tests share: a model's script, and a network in front of the real server that can fail."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

KEY = "alice-key"
W = "/v1/workspaces/default"
FENCE = "<recite-evidence>"
PATIENT = 120
TOOL = object()
TOOL_OUTPUT = "Sunny, 21 degrees."


class ModelDown(Exception):
    pass


class Script:
    """The model's next steps: a reply, TOOL, an error, or a function of its prompt. After those it says "Noted."."""

    def __init__(self):
        self.steps, self.prompts = [], []

    def next(self, prompt):
        """`prompt` is a list of (role, text)."""
        self.prompts.append(prompt)
        step = self.steps.pop(0) if self.steps else "Noted."
        if isinstance(step, Exception):
            raise step
        return step(prompt) if callable(step) else step


def recalled(prompt):
    return "\n".join(text for _, text in prompt if FENCE in text)


class Scene:
    """`fault` is None, "down", "hung", or "lost" for a request that is served while its reply goes missing."""

    def __init__(self, server):
        self.http, self.fault, self.requests = server.client(KEY), None, []
        self._released = threading.Event()
        scene = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if reply := scene._answer(self.command, self.path, body):
                    with suppress(ConnectionError):
                        self.send_response(reply[0])
                        self.send_header("Content-Type", "application/json")
                        self.end_headers()
                        self.wfile.write(reply[1])

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._relay = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._relay.server_port}"

    def _answer(self, method, path, body):
        self.requests.append(path)
        fault = self.fault
        if fault == "hung":
            self._released.wait()
        if fault in ("down", "hung"):
            return None
        real = self.http.request(method, path, content=body, headers={"Content-Type": "application/json"})
        if fault == "lost":
            return 502, json.dumps({"message": f"Could not pass on {body.decode()}"}).encode()
        return real.status_code, real.content

    @property
    def recalls(self):
        return sum(path.endswith("/ask") or "/context?" in path for path in self.requests)

    def stored(self, peer, session):
        path = f"{W}/sessions/{quote(session)}/messages/list"
        page = self.http.post(path, json={"page_size": 200}).raise_for_status().json()
        return [(each["role"], each["content"]) for each in page["items"] if each["peer_id"] == peer]

    def __enter__(self):
        threading.Thread(target=self._relay.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._released.set()
        self._relay.shutdown()
        self._relay.server_close()
