"""The Bedrock embedder against a loopback stand-in, and a change of embedder with `recite reindex`."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

from recite.providers.embedder import load_embedder
from recite.services.jobs import steps
from recite_cli.api import Api
from recite_cli.main import main
from tests.services.calls import Peer
from tests.services.notes.calls import ok

MEANINGS = [("dog", "犬"), ("invoice", "請求書")]


class Bedrock(BaseHTTPRequestHandler):
    """Gives each meaning an axis of its own."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append((unquote(self.path), asked))
        axis = next((n for n, words in enumerate(MEANINGS) if any(word in asked["inputText"] for word in words)), 9)
        body = json.dumps({"embedding": [float(n == axis) for n in range(asked["dimensions"])]}).encode()
        status, error = self.server.answer
        self.send_response(status)
        self.send_header("x-amzn-errortype", error)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def bedrock(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Bedrock) as server:
        server.requests, server.answer = [], (200, "")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0.001)
        load_embedder.cache_clear()
        yield server
        load_embedder.cache_clear()
        server.shutdown()


def recalled(client, query):
    return ok(client.get("/mem/recall", params={"q": query}))


def test_old_vectors_are_not_compared_until_reindex_replaces_them(deployment, alice, bedrock, monkeypatch):
    for content in ("犬が病気です", "The invoice is late", "Our dog is ill"):
        ok(alice.post("/mem/notes", json={"content": content}), 201)
    switched = deployment.instance(RECITE_EMBEDDER="bedrock").client("alice-key")
    before = recalled(switched, "dog")
    assert [note["content"] for note in before["results"]] == ["Our dog is ill"]
    assert "recite reindex" in before["warnings"][0]

    # Each delivery gets one step, so the job has to be taken up again several times.
    monkeypatch.setattr(steps, "SLICE_MS", -1)
    monkeypatch.setattr(Api, "from_env", lambda: Api(switched))
    assert CliRunner().invoke(main, ["reindex"]).stdout == "Embedded 3 items again.\n"
    assert CliRunner().invoke(main, ["reindex"]).stdout == "Embedded 0 items again.\n"
    after = recalled(switched, "dog")
    assert {note["content"] for note in after["results"]} == {"Our dog is ill", "犬が病気です"}
    assert "warnings" not in after
    path, asked = bedrock.requests[-1]
    assert path == "/model/amazon.titan-embed-text-v2:0/invoke"
    assert asked == {"inputText": "dog", "dimensions": 512, "normalize": True}


def test_reindex_reaches_claims_that_were_stored_without_vectors(deployment):
    Peer(deployment.instance(RECITE_EMBEDDER="none").client("alice-key"), "sam").say("My puppy is called Pip.")
    alice = deployment.client("alice-key")
    query = {"peer_id": "sam", "query": "dog name"}
    assert not ok(alice.post("/v1/workspaces/default/claims/query", json=query))["items"]
    ok(alice.post("/v1/workspaces/default/reindex"), 202)
    assert ok(alice.post("/v1/workspaces/default/claims/query", json=query))["total"] == 1


@pytest.mark.parametrize(
    ("answer", "status", "calls"), [((429, "ThrottlingException"), 503, 3), ((403, "AccessDeniedException"), 500, 1)]
)
def test_a_note_that_cannot_be_embedded_is_refused_and_not_stored(deployment, bedrock, answer, status, calls):
    bedrock.answer = answer
    client = deployment.instance(RECITE_EMBEDDER="bedrock").client("alice-key")
    assert "Bedrock" in ok(client.post("/mem/notes", json={"content": "Our dog is ill"}), status)["error"]
    assert len(bedrock.requests) == calls
    assert ok(client.get("/mem/notes"))["count"] == 0
