"""Requests to /v1/query, and a source for them to find."""

import base64
import uuid

from tests.services.calls import Peer
from tests.services.notes.calls import ok

DOG = "What is my dog called?"


def post(client, query=DOG, mode="answer", **fields):
    return client.post("/v1/query", json={"mode": mode, "query": query, "idempotencyKey": "same-key", **fields})


def ask(client, *args, **fields):
    return ok(post(client, *args, **fields))


def ingest(client, text):
    content = base64.b64encode(text.encode()).decode()
    body = {"filename": "a.txt", "contentBase64": content, "dryRun": False, "idempotencyKey": uuid.uuid4().hex}
    job_id = ok(client.post("/v1/ingest/file", json=body), 202)["job"]["id"]
    Peer(client).wait({"event_id": job_id}, status=None)
    return job_id
