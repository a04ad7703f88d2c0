"""What an account does at /v1.

A peer's state maps each message to its claim: (content, withdrawn, corrections). The assistant's have None.
"""

from tests.services.calls import W, assistant, served, user
from tests.simulation.agents import User
from tests.simulation.model import Step
from tests.simulation.world import AGENTS, UNANSWERED

STATES = ["current", "superseded", "disputed", "withdrawn"]
CHANCES = {"many messages": 0.003, "long messages": 0.003}
# Five of these are more than a partition takes in a second.
LONG = " ".join(["_" * 690] * 140)


class Peer(User):
    """It has one session, with the same label."""

    def __init__(self, world, account, label):
        super().__init__(world, account, AGENTS[0], label)
        self.scope = (account, "peer", label)
        self.claims, self.events, self._sent, self._suggested = {}, {}, [], []

    def say(self):
        many, long = (self.random.random() < chance for chance in CHANCES.values())
        infer, count = self.random.random() < 0.4, 100 if many else self.random.choice([1, 1, 2])
        tags = [self.tag() for _ in range(1 if infer else count)]
        messages = [user(f"My dog is called {tag}." if infer else tag) for tag in tags]
        if self._suggested and infer:
            messages = [user(f"My dog is called {self._suggested.pop()}.")]
        elif self.random.random() < 0.1:
            # The assistant says it first, and the user in a later write.
            self._suggested.append(tags[0])
            messages, infer = [_echo(tags[0])], True
        elif self.random.random() < 0.6:
            messages = [*messages[:99], _echo(tags[0])]
        if long:
            messages = [*messages[:2], *(assistant(f"{LONG} {self.tag()}") for _ in range(6))]
        return self._send(messages, infer=infer)

    def say_again(self):
        """Messages with ids, which are stored once however often they come. Or the assistant repeats an old claim."""
        if not self._sent:
            return self.say()
        messages, infer = self.random.choice(self._sent[-4:])
        if self.random.random() < 0.5 and messages[0]["role"] == "user":
            tag = _tag_of(messages[0]["content"])
            return self._post([_echo(tag, "Indeed") | {"id": tag}], infer=True)
        return self._post(messages, infer)

    def _send(self, messages, infer):
        retry = self.random.choice([None, "key", "ids"])
        if retry == "ids":
            messages = [message | {"id": self.tag()} for message in messages]
            self._sent.append((messages, infer))
        fields = {"idempotency_key": self.tag()} if retry == "key" else {}
        return self._post(messages, infer, send=self.resend if retry else self.call, fresh=True, **fields)

    def _post(self, messages, infer, send=None, fresh=False, **fields):
        send, began = send or self.call, self.world.era
        body = {"peer_id": self.peer, "messages": messages, "infer": infer, **fields}
        status, reply = send("POST", f"{W}/sessions/{self.peer}/messages", body)
        assert status in (202, UNANSWERED)
        self.wrote(began, surely=fresh and status == 202)
        if send == self.call and self.world.refused:
            return []
        texts = [message["content"] for message in messages if message["role"] == "user"]
        if reply:
            self.claims.update(zip(texts, (result["id"] for result in reply["results"]), strict=False))
            self.events.update(dict.fromkeys(texts, reply["event_id"]))
        said = dict.fromkeys(message["content"] for message in messages) | {text: (text, False, 0) for text in texts}
        return [Step(self.scope, lambda state: state.update(said | state), acknowledged=status == 202)]

    def change_claim(self):
        known = [text for text in self.world.model.states[self.scope][-1] if text in self.events]
        if not known:
            return self.say()
        text, content = self.random.choice(known[-4:]), self.tag()
        if text not in self.claims:
            status, event = self.call("GET", f"{W}/events/{self.events[text]}")
            if status != 200 or not event["claim_ids"]:
                return []
            (self.claims[text],) = event["claim_ids"]
        path = f"{W}/claims/{self.claims[text]}"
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

    def ask(self, text=None, *, settled=False):
        """Words that were withdrawn or corrected are not served, even where the assistant repeated them."""
        state = self.world.model.states[self.scope][-1]
        texts = [text] if text else _retired(state)[-3:] or [text for text in state if state[text]][-3:]
        if not texts:
            return self.say()
        text = self.random.choice(texts)
        tag, send = _tag_of(text), self.insist if settled else self.call
        status, reply = send("POST", f"{W}/peers/{self.peer}/ask", {"query": tag})
        if status != 200:
            return []
        is_served = tag in served(reply)
        self.world.faults.counts["asks for retired words that were echoed"] += (
            text in _retired(state) and _echo(tag)["content"] in state
        )

        def apply(state):
            if text in _retired(state) or not any(tag in each for each in state):
                return not is_served
            return is_served or not settled or text not in state

        return [Step(self.scope, apply)]

    def trespass(self, other):
        """Ask with the bound key for what belongs to another peer of the account, or to the account."""
        claim, event = (next(reversed(ids.values()), None) for ids in (other.claims, other.events))
        write = {"peer_id": other.peer, "messages": [user(self.tag())]}
        requests = [
            (404, "POST", f"{W}/peers/{other.peer}/ask", {"query": "dog"}),
            (404, "POST", f"{W}/sessions/{other.peer}/messages/list", {"page": 1}),
            (404, "POST", f"{W}/sessions/{other.peer}/messages", write),
            (404, "DELETE", f"{W}/peers/{other.peer}"),
            (404, "DELETE", f"{W}/sessions/{other.peer}"),
            *([(404, "GET", f"{W}/claims/{claim}")] if claim else []),
            *([(404, "GET", f"{W}/events/{event}")] if event else []),
            (403, "GET", "/mem/notes"),
            (200, "POST", f"{W}/peers/list", {"page": 1}),
            (200, "POST", f"{W}/sessions/list", {"page": 1}),
            (200, "GET", "/v1/sources"),
            (200, "GET", "/v1/ingest/jobs"),
        ]
        expected, *request = self.random.choice(requests)
        status, _ = self.world.call(self.account, self.peer, *request)
        assert status in (expected, UNANSWERED), "A bound key reached beyond its peer."
        return []

    def audit(self):
        """Once its events are over, each message is there once, and each of the user's is the evidence of one claim."""
        self.world.settle(self.account)
        messages = sorted(each["content"] for each in self._all(f"sessions/{self.peer}/messages/list"))
        claims = self._all("claims/list", peer_id=self.peer, state=STATES)
        assert all(claim["citation_count"] == 1 for claim in claims), "A message was derived twice."
        seen = sorted((claim["content"], claim["state"] == "withdrawn", self._corrections(claim)) for claim in claims)

        def apply(state):
            return sorted(state) == messages and sorted(filter(None, state.values())) == seen

        state = self.world.model.states[self.scope][-1]
        texts = dict.fromkeys([*_retired(state)[-1:], *[text for text in state if state[text]][-1:]])
        return [Step(self.scope, apply), *(step for text in texts for step in self.ask(text, settled=True))]

    def _corrections(self, claim):
        if claim["authority"] != "correction_memory":
            return 0
        _, history = self.insist("GET", f"{W}/claims/{claim['id']}/history")
        return sum(each["event"] == "UPDATE" and self.owner in (each["reason"] or "") for each in history)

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


def _echo(tag, opening="Well"):
    """It has too few of the claim's words to be hidden without a link."""
    return assistant(f"{opening}, {tag} is a fine name.")


def _tag_of(text):
    return text.split()[-1].removesuffix(".")


def _retired(state):
    return [text for text, claim in state.items() if claim and claim != (text, False, 0)]
