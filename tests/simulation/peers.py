"""What an account does at /v1. A peer's state maps each message to its claim: (content, withdrawn, corrections)."""

from tests.services.calls import W, user
from tests.simulation.agents import User
from tests.simulation.model import Step
from tests.simulation.world import AGENTS, UNANSWERED

STATES = ["current", "superseded", "disputed", "withdrawn"]


class Peer(User):
    """It has one session, with the same label."""

    def __init__(self, world, account, label):
        super().__init__(world, account, AGENTS[0])
        self.label, self.scope = label, (account, "peer", label)
        self._claims = {}

    def say(self):
        infer, repeatable, large = (self.random.random() < chance for chance in (0.3, 0.5, 0.003))
        count = 1 if infer else 100 if large else self.random.choice([1, 1, 2])
        texts = [f"My dog is called {self.tag().title()}." if infer else self.tag() for _ in range(count)]
        body = {"peer_id": self.label, "messages": list(map(user, texts)), "infer": infer}
        send, key = (self.resend, {"idempotency_key": self.tag()}) if repeatable else (self.call, {})
        status, reply = send("POST", f"{W}/sessions/{self.label}/messages", body | key)
        assert status in (202, UNANSWERED)
        if reply:
            self._claims.update(zip(texts, (result["id"] for result in reply["results"]), strict=False))
        said = {text: (text, False, 0) for text in texts}
        return [Step(self.scope, lambda state: state.update(said), acknowledged=status == 202)]

    def change_claim(self):
        known = [text for text in self.world.model.states[self.scope][-1] if text in self._claims]
        if not known:
            return self.say()
        text, content = self.random.choice(known[-4:]), self.tag()
        path = f"{W}/claims/{self._claims[text]}"
        status, claim = self.call("GET", path)
        if status != 200:
            return []
        withdraw = self.random.random() < 0.3
        body = {"head_revision": claim["head_revision"], "reason": content} | ({} if withdraw else {"content": content})
        status, _ = self.random.choice([self.call, self.resend])("DELETE" if withdraw else "PUT", path, body)

        def apply(state):
            if text not in state or state[text][1]:
                return False
            before, _, corrections = state[text]
            state[text] = (before, True, corrections) if withdraw else (content, False, corrections + 1)
            return True

        if status == 404:
            return [Step(self.scope, lambda state: text not in state)]
        return [] if status == 409 else [Step(self.scope, apply, acknowledged=status == 200)]

    def audit(self):
        """Once its events are over, each message is there once, and is the evidence of one claim."""
        self.world.settle(self.account)
        messages = sorted(each["content"] for each in self._all(f"sessions/{self.label}/messages/list"))
        claims = self._all("claims/list", peer_id=self.label, state=STATES)
        assert all(claim["citation_count"] == 1 for claim in claims), "A message was derived twice."
        seen = sorted((claim["content"], claim["state"] == "withdrawn", self._corrections(claim)) for claim in claims)
        return [Step(self.scope, lambda state: sorted(state) == messages and sorted(state.values()) == seen)]

    def _corrections(self, claim):
        if claim["authority"] != "correction_memory":
            return 0
        _, history = self.insist("GET", f"{W}/claims/{claim['id']}/history")
        return sum(each["event"] == "UPDATE" and self.account in (each["reason"] or "") for each in history)

    def _all(self, path, **body):
        items, page = [], 0
        while True:
            page += 1
            status, reply = self.insist("POST", f"{W}/{path}", body | {"page": page, "page_size": 100})
            if status == 404:
                return items
            items += reply["items"]
            if len(items) >= reply["total"] or not reply["items"]:
                return items
