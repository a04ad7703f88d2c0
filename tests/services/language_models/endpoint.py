"""A scripted Chat Completions endpoint on loopback."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer


def claim(quote, content=None, label="unrelated", of=None, message=0, id="c1"):
    """`of` may be the content of a known claim, which the endpoint turns into its id."""
    return {"id": id, "message": message, "quote": quote, "claim": content or quote, "label": label, "of": of}


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": None}
    return {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "tiny", "choices": [choice]}


class Endpoint(HTTPServer):
    """Each entry of `script` answers one request: a list of claims, a whole body, a status, or a function for one.

    `refusal` sees each body first, and may give a status and a reply in place of the script's.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests = [], []
        self.refusal = lambda body: None

    @property
    def shown(self):
        return [json.loads(body["messages"][1]["content"]) for _, _, body in self.requests]

    def answer(self):
        step = self.script.pop(0) if self.script else []
        step = step() if callable(step) else step
        if isinstance(step, int):
            return step, {"error": {"message": "provider-words"}}
        if isinstance(step, list):
            ids = {each["claim"]: each["id"] for each in self.shown[-1]["known_claims"]}
            step = completion(json.dumps({"claims": [each | {"of": ids.get(each["of"], each["of"])} for each in step]}))
        return 200, step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        status, reply = self.server.refusal(body) or self.server.answer()
        payload = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(payload)))
        self.send_header("Location", self.server.url)
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
