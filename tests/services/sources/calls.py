"""Requests that the tests of documents share."""

import base64

from recite.domain.access import ALL_SCOPES
from tests.harness import ADMIN_KEY
from tests.services import queries
from tests.services.notes.calls import ok
from tests.services.sources.test_sources import KILN, finished, send


def kiln(degrees):
    return f"The kiln fires at {degrees} degrees."


def store(client, text, **fields):
    """The finished job."""
    if isinstance(text, bytes):
        text, fields = "", fields | {"contentBase64": base64.b64encode(text).decode()}
    return finished(client, send(client, text, **fields))


def found(client, query=KILN, **fields):
    return sorted(each["text"] for each in queries.ask(client, query, "evidence", **fields)["evidence"])


def quoted(answer):
    return sorted(block["text"] for block in answer["blocks"] if block["authority"] == "source_evidence")


def listed(client, **params):
    sources, cursor = [], {}
    while True:
        page = ok(client.get("/v1/sources", params=params | cursor))
        sources += page["sources"]
        if not page["pagination"]["nextCursor"]:
            return sources
        cursor = {"cursor": page["pagination"]["nextCursor"]}


def bound(deployment, peer_id):
    body = {
        "account": ok(deployment.client("alice-key").get("/v1/access"))["credential"]["account"],
        "agent": "device",
        "peer_id": peer_id,
        "scopes": list(ALL_SCOPES),
    }
    return deployment.client(deployment.client(ADMIN_KEY).post("/admin/keys", json=body).json()["secret"])
