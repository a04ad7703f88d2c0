"""Versions of a document. Every owner uses the same documentId, and none may replace another's.

The state's `versions` are those that may yet be served, in the order of their acceptance. The first is the last one
that was seen, which is None before any has been.
"""

import base64
import re

from tests.services.calls import INJECTION, W
from tests.simulation.agents import User
from tests.simulation.model import Step
from tests.simulation.world import AGENTS, UNANSWERED

WORD = "manual"
NOTHING = (None,)
# Keeps two passages apart, so that a query could meet one of each version.
FILLER = "_" * 700


class Document(User):
    """The account's shared one, or the private one of `peer`."""

    def __init__(self, world, account, peer=None):
        super().__init__(world, account, AGENTS[0], peer)
        self.scope = (account, "document", peer)
        self._owned = {"peerId": peer} if peer else {}
        self._sent = []

    def ingest(self):
        again, held, long = (self.random.random() < chance for chance in (0.2, 0.08, 0.3))
        fresh = not (again and self._sent)
        version = (self.tag(), long) if fresh else self.random.choice(self._sent[-2:])
        tag, text = version[0], _text(*version) + (f"\n\n{INJECTION}" if held and fresh else "")
        body = {"filename": "guide.txt", "contentBase64": base64.b64encode(text.encode()).decode(), "dryRun": False}
        body |= {"documentId": "guide", "idempotencyKey": self.tag(), **self._owned}
        began = self.world.era
        status, _ = self.random.choice([self.call, self.resend])("POST", "/v1/ingest/file", body)
        assert status in (202, UNANSWERED)
        self.wrote(began, surely=status == 202 and fresh and not held)
        if held and fresh:
            return []
        self._sent.append(version)
        return [Step(self.scope, lambda state: state.update(versions=(*_versions(state), tag)), status == 202)]

    def query(self, send=None, *, settled=False):
        """Never two versions, never none once one was served, and never an earlier one again."""
        send = send or self.call
        if self.peer:
            status, reply = send("POST", f"{W}/peers/{self.peer}/ask", {"query": WORD})
        else:
            status, reply = send("POST", "/v1/query", {"query": WORD})
        if status == UNANSWERED:
            return []
        served = set(re.findall(rf"{WORD} \w+ (\w+)\.", str(reply)))
        assert len(served) <= 1, "Two versions were served at once."
        assert all(tag.startswith(self.owner) for tag in served), "Another owner's document was served."
        tag = next(iter(served), None)

        def apply(state):
            versions = _versions(state)[-1:] if settled else _versions(state)
            if tag not in versions:
                return False
            state["versions"] = versions[versions.index(tag) :]
            return True

        return [Step(self.scope, apply)]

    def erase(self):
        self.world.settle(self.account)
        for source in self._listed():
            if self.call("DELETE", f"/v1/sources/{source['id']}")[0] == UNANSWERED:
                self.insist("DELETE", f"/v1/sources/{source['id']}")
        self.world.settle(self.account)
        return [Step(self.scope, dict.clear)]

    def audit(self):
        """Once its jobs are over, the version that was accepted last is served, and no other is kept."""
        self.world.settle(self.account)
        assert len(self._listed()) <= 1, "A replaced version is still listed."
        return self.query(self.insist, settled=True)

    def audit_copy(self, *, warned):
        """A version that was still waiting may be in an export or not. Only one that warned may have none."""
        (seen,) = self.query(self.insist)
        if warned and seen.apply({}):
            return []
        return [Step(self.scope, lambda state: seen.apply(dict(state)))]

    def _listed(self):
        status, reply = self.insist("GET", "/v1/sources", limit=100, **self._owned or {"shared": True})
        assert status == 200
        return [source for source in reply["sources"] if source["status"] == "succeeded"]


def _versions(state):
    return state.get("versions", NOTHING)


def _text(tag, long):
    return f"The {WORD} says {tag}." + (f"\n\n{FILLER}\n\nIts {WORD} repeats {tag}." if long else "")
