"""Sends what schemathesis generates from the OpenAPI document to a real server on loopback."""

import random
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable

from tests.harness import ADMIN_KEY, bearer
from tests.server import serve
from tests.services.calls import Peer
from tests.services.notes.calls import create_pool, link, ok, put, write

# It would ask for whatever address was generated. An import can name one too, so the server has no network either.
LEFT_OUT = "/v1/ingest/url"
OFFLINE = str(Path(__file__).with_name("offline"))
KNOWN_SHARE = 0.7


class Campaign:
    def __init__(self, server):
        self.server, self.statuses, self.failures = server, Counter(), []
        self._client = server.client("alice-key")
        self._session = requests.Session()
        self._session.trust_env = False
        schema = schemathesis.openapi.from_dict(ok(self._client.get("/openapi.json")))
        found = (each.ok() for each in schema.get_all_operations())
        # Deletions come last, while there is still something to delete.
        self.operations = sorted((each for each in found if each.path != LEFT_OUT), key=_deletion_order)
        self._known = self._store_one_of_each()

    def run(self, operation, mode, examples, number):
        chance = random.Random(f"{number} {operation.label} {mode}")

        @seed(number)
        @settings(
            max_examples=examples,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            self._aim(case, chance)
            key = ADMIN_KEY if operation.path.startswith("/admin") else "alice-key"
            reply = case.call(self.server.url, session=self._session, headers=bearer(key), allow_redirects=False)
            self.statuses[reply.status_code] += 1
            if reply.status_code >= 500:
                self.failures.append(f"{reply.status_code} {reply.text[:200]}\n{case.as_curl_command()[:2000]}")

        try:
            send()
        except Unsatisfiable:
            # Some operations take no input that could be invalid.
            if mode.is_positive:
                raise

    def _aim(self, case, chance):
        """Most requests name things that exist, or they would all end at a 404."""
        segments = case.operation.path.split("/")
        for name in case.path_parameters or ():
            before = segments[segments.index(f"{{{name}}}") - 1]
            if before in self._known and (name == "ws" or chance.random() < KNOWN_SHARE):
                case.path_parameters[name] = self._known[before]
        if isinstance(case.body, dict):
            for name in case.body.keys() & self._known.keys() & {"peer_id", "target", "head_revision"}:
                if chance.random() < KNOWN_SHARE:
                    case.body[name] = self._known[name]

    def _store_one_of_each(self):
        """Returns the ids by the path segment that precedes them, or by the field that holds them."""
        client, peer = self._client, Peer(self._client, "sam")
        note, target = write(client, "We deploy on Fridays"), write(client, "Releases need a review")
        link(client, note, target)
        create_pool(client, "team", members=["bob"])
        write(client, "The build is green", "team")
        put(client, "goal", "Ship it")
        event = peer.say("I live in Oslo.")
        claim = peer.claim(event["claim_ids"][0])
        spare = {"account": "spare", "agent": "spare", "scopes": ["memory.read"]}
        key = ok(self.server.client(ADMIN_KEY).post("/admin/keys", json=spare), 201)
        return {
            "notes": note,
            "target": target,
            "pools": "team",
            "members": "bob",
            "core": "goal",
            "workspaces": "default",
            "peers": peer.id,
            "peer_id": peer.id,
            "sessions": peer.session(),
            "events": event["event_id"],
            "messages": claim["citations"][0]["message_id"],
            "claims": claim["id"],
            "head_revision": claim["head_revision"],
            "keys": key["id"],
            "accounts": "spare",
        }


def _deletion_order(operation):
    return (operation.method == "delete", -len(operation.path))


@contextmanager
def campaign():
    settings = {"RECITE_EMBEDDER": "none", "RECITE_RATE_LIMIT": "0", "PYTHONPATH": OFFLINE}
    with tempfile.TemporaryDirectory() as folder, serve(folder, **settings) as server:
        yield Campaign(server)
