"""Sources for the console to show, put there through the API."""

import base64
import time
import uuid

from tests.console.browser.tab import WAIT_SECONDS


def add_source(api, filename: str, content: str | bytes, *, wait: bool = True, **fields) -> str:
    """Its id, once its job has ended in any way."""
    data = base64.b64encode(content.encode() if isinstance(content, str) else content).decode()
    body = {"filename": filename, "contentBase64": data, "dryRun": False, "idempotencyKey": uuid.uuid4().hex}
    job = api.post("/v1/ingest/file", json=body | fields).raise_for_status().json()["job"]
    deadline = time.monotonic() + WAIT_SECONDS
    while wait and job["status"] in ("queued", "running"):
        assert time.monotonic() < deadline, "The ingest never ended."
        time.sleep(0.02)
        job = api.get(f"/v1/ingest/jobs/{job['id']}").json()["job"]
    return job["id"]


def stored(api) -> dict[str, dict]:
    """The account's sources by title."""
    listed = api.get("/v1/sources", params={"limit": 100}).raise_for_status().json()["sources"]
    return {each["source"]["title"]: each for each in listed}
