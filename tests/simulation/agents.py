"""What an agent does at /mem. Each operation sends its requests, and returns what they mean as steps of the model.

A shelf's state maps a note's tag to (author, content, version, recalls), and a link's pair of tags to True.
Core memory's maps a key to (value, version, changes).
"""

import math
from collections import Counter
from copy import copy

from tests.simulation.model import Step
from tests.simulation.stand_ins import TAG_LENGTH, TAG_LETTERS, synonym
from tests.simulation.world import ACCOUNTS, UNANSWERED

POOL = "team"
WORD = "parcel"
KEYS = ("goal", "mood")
CHANCES = {"many notes": 0.02, "heavy notes": 0.3}
# A hundred notes with this are more than a partition takes in a second.
BALLAST = {"ballast": "_" * 6000}


def remove_notes(state, tags):
    for key in [key for key in state if key in tags or (isinstance(key, tuple) and tags & {*key})]:
        del state[key]


class User:
    """One with a `peer` makes half its requests with the key that is bound to that peer."""

    def __init__(self, world, account, agent, peer=None):
        self.world, self.random, self.account, self.agent, self.peer = world, world.random, account, agent, peer
        self.owner = account + (peer or "all")
        self.surely_wrote = self.maybe_wrote = -math.inf
        """The last eras in which it did."""

    def tag(self):
        """Unique, and names its owner, so that any reply can be searched for another's text."""
        return self.owner + "".join(self.random.choices(TAG_LETTERS, k=TAG_LENGTH))

    def call(self, *request, **params):
        return self.world.call(self.account, self._holder(), *request, **params)

    def resend(self, *request):
        return self.world.resend(self.account, self._holder(), *request)

    def insist(self, *request, **params):
        return self.world.insist(self.account, self._holder(), *request, **params)

    def wrote(self, began, *, surely):
        self.maybe_wrote = self.world.era
        self.surely_wrote = max(self.surely_wrote, began) if surely else self.surely_wrote

    def moved_to(self, account):
        """The same user of a copy. Its steps still speak of the original's scope."""
        moved = copy(self)
        moved.account = account
        return moved

    def audit_copy(self, *, warned):
        return self.audit()

    def _holder(self):
        is_bound = self.peer and self.account in ACCOUNTS and self.random.random() < 0.5
        return self.peer if is_bound else self.agent


class Shelf(User):
    """An agent's own notes, or its use of the account's pool."""

    def __init__(self, world, account, agent, ids, pooled):
        super().__init__(world, account, agent)
        self.ids, self.pooled = ids, pooled
        self.scope = (account, "pool", POOL) if pooled else (account, "notes", agent)
        self.path = f"/mem/pools/{POOL}" if pooled else "/mem"

    def add(self):
        tag = self.tag()
        status, reply = self.call("POST", f"{self.path}/notes", _note(tag))
        return self._added(status, [tag], [reply["id"]] if status == 201 else [])

    def add_batch(self):
        if self.pooled:
            return self.add()
        # 100 notes overflow a transaction, and so go through the journal.
        many, heavy = (self.random.random() < chance for chance in CHANCES.values())
        tags, more = [self.tag() for _ in range(100 if many else 3)], BALLAST if many and heavy else {}
        status, reply = self.call("POST", "/mem/notes/batch", {"notes": [_note(tag, **more) for tag in tags]})
        return self._added(status, tags, reply["ids"] if status == 201 else [])

    def edit(self):
        tag, content = self._pick(own=True), self.tag()
        status, reply = self.call("PATCH", self._url(tag), {"content": f"{WORD} {content}"})

        def apply(state):
            author, _, version, recalls = state[tag]
            state[tag] = (author, content, version + 1, recalls)
            return not reply or reply["note"]["version"] == version + 1

        return self._step(status, [tag], apply)

    def delete(self):
        tag = self._pick(own=True)
        return self._step(self.call("DELETE", self._url(tag))[0], [tag], lambda state: remove_notes(state, {tag}))

    def link(self):
        pair = source, target = self._pick(), self._pick()
        if source == target or None in pair:
            return self.add()
        body = {"target": self.ids[target], "relationship": "supports"}
        status, _ = self.call("POST", f"{self._url(source)}/link", body)
        return self._step(status, pair, lambda state: state.update({pair: True}))

    def recall(self):
        tag = self._pick()
        status, reply = self.call("GET", f"{self.path}/recall", q=WORD, **{"meta.tag": tag or ""})
        if status == 200:
            assert [note["metadata"]["tag"] for note in reply["results"]] in ([], [tag])
            status = 200 if reply["results"] else 404
        return self._step(status, [tag], lambda state: state.update({tag: (*state[tag][:3], state[tag][3] + 1)}))

    def recall_by_meaning(self):
        """Only the note's vector can find it, and that must be the vector of its present content."""
        if (tag := self._pick()) is None:
            return self.add()
        content = self.random.choice([tag, self.world.model.states[self.scope][-1][tag][1]])
        status, reply = self.call("GET", f"{self.path}/recall", q=synonym(content), touch=False, **{"meta.tag": tag})
        if status != 200:
            return []
        assert "warnings" not in reply, "A note has no vector."
        return [Step(self.scope, lambda state: bool(reply["results"]) == (tag in state and state[tag][1] == content))]

    def read(self, tag=None):
        tag = tag or self._pick()
        status, reply = self.call("GET", self._url(tag))

        def apply(state):
            pairs = [key for key in state if isinstance(key, tuple) and tag in key]
            links = [(link["source_id"], link["target_id"]) for link in reply["links"]]
            expected = [(self.ids.get(source), self.ids.get(target)) for source, target in pairs]
            return state[tag] == _facts(reply["note"]) and Counter(links) == Counter(expected)

        return self._step(status, [tag], apply) if status else []

    def listing(self):
        status, reply = self.call("GET", f"{self.path}/notes", limit=200)
        if status != 200:
            return []
        notes = self._shelved(reply["notes"])

        def apply(state):
            held = {tag: facts for tag, facts in state.items() if isinstance(tag, str)}
            return notes.items() <= held.items() if reply["next_cursor"] else notes == held

        return [Step(self.scope, apply)]

    def audit(self):
        """Everything on the shelf, for when nothing else is going on."""
        listed, page = [], {"next_cursor": ""}
        while page["next_cursor"] is not None:
            _, page = self.insist("GET", f"{self.path}/notes", limit=200, cursor=page["next_cursor"])
            listed += page["notes"]
        notes = self._shelved(listed)
        _, totals = self.insist("GET", self.path if self.pooled else "/mem/stats")
        assert totals["note_count" if self.pooled else "notes"] == len(notes)

        def apply(state):
            held = {tag: facts for tag, facts in state.items() if isinstance(tag, str)}
            return held == notes and (self.pooled or totals["links"] == len(state) - len(held))

        sources = {key[0] for state in self.world.model.states[self.scope] for key in state if isinstance(key, tuple)}
        return [Step(self.scope, apply), *(step for tag in sorted(sources) for step in self.read(tag))]

    def audit_copy(self, *, warned):
        """An import gives the notes new ids."""
        self.ids = {}
        return self.audit()

    def trespass(self):
        """Ask for a note of another account by its id."""
        foreign = [note_id for tag, note_id in self.ids.items() if not tag.startswith(self.account)] or [2**50]
        method = self.random.choice(["GET", "PATCH", "DELETE"])
        status, _ = self.call(method, f"/mem/notes/{self.random.choice(foreign)}", {"content": self.tag()})
        assert status in (404, UNANSWERED)
        return []

    def _shelved(self, listed):
        """An agent's own list also shows what it wrote in pools."""
        notes = {note["metadata"]["tag"]: note for note in listed}
        assert len(notes) == len(listed), "A note was stored twice."
        assert all(self.ids.setdefault(tag, note["id"]) == note["id"] for tag, note in notes.items())
        return {tag: _facts(note) for tag, note in notes.items() if bool(note["pool_id"]) == self.pooled}

    def _added(self, status, tags, ids):
        if status == 404:
            assert self.pooled
        if status == 404 or self.world.refused:
            return []
        self.ids.update(zip(tags, ids, strict=False))
        return self._step(status, [], lambda state: state.update({tag: (self.agent, tag, 1, 0) for tag in tags}))

    def _step(self, status, tags, apply):
        """A request that needs the notes `tags` gets a 404 if, and only if, one of them is missing."""

        def checked(state):
            found = all(tag in state for tag in tags)
            return not found if status == 404 else found and apply(state)

        return [Step(self.scope, checked, acknowledged=status != UNANSWERED)]

    def _pick(self, own=False):
        """Often one of the oldest, so that requests meet on the same note."""
        state = self.world.model.states[self.scope][-1]
        tags = [tag for tag in state if tag in self.ids and (not own or state[tag][0] == self.agent)]
        return self.random.choice(tags[: self.random.choice([3, None])] or [None])

    def _url(self, tag):
        return f"/mem/notes/{self.ids.get(tag, 2**50)}"


class Core(User):
    def __init__(self, world, account, agent):
        super().__init__(world, account, agent)
        self.scope = (account, "core", agent)

    def put(self):
        key, value = self.random.choice(KEYS), self.tag()
        status, reply = self.call("PUT", f"/mem/core/{key}", {"value": value})

        def apply(state):
            old, version, changes = state.get(key, (None, 0, ()))
            state[key] = (value, version + 1, (*changes, (old, value)) if old else changes)
            return not reply or reply["version"] == version + 1

        return [Step(self.scope, apply, acknowledged=status != UNANSWERED)]

    def delete(self):
        key = self.random.choice(KEYS)
        status, _ = self.call("DELETE", f"/mem/core/{key}")

        def apply(state):
            old, _, changes = state.get(key, (None, 0, ()))
            state[key] = (None, 0, (*changes, (old, "")) if old else changes)
            return (old is None) == (status == 404)

        return [Step(self.scope, apply, acknowledged=status != UNANSWERED)]

    def audit(self):
        entries = {
            each["key"]: (each["value"], each["version"]) for each in self.insist("GET", "/mem/core")[1]["entries"]
        }
        seen = {}
        for key in KEYS:
            history = self.insist("GET", f"/mem/core/{key}/history", limit=100)[1]["history"]
            changes = tuple((each["old_value"], each["new_value"]) for each in reversed(history))
            seen[key] = (*entries.get(key, (None, 0)), changes)
        return [Step(self.scope, lambda state: seen == {key: state.get(key, (None, 0, ())) for key in KEYS})]


def _note(tag, **metadata):
    return {"content": f"{WORD} {tag}", "metadata": {"tag": tag, **metadata}}


def _facts(note):
    return (note["entity_name"], note["content"].removeprefix(f"{WORD} "), note["version"], note["recall_count"])
