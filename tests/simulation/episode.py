"""One seeded episode: random operations under faults, and then an audit of everything."""

from collections import Counter

from recite.domain.clock import DAY
from recite.services.sources.records import JOB as INGEST
from tests.services.calls import W
from tests.simulation.agents import POOL, Core, Shelf, remove_notes
from tests.simulation.cloud import CHANCES
from tests.simulation.copies import copy_into_new_account
from tests.simulation.documents import Document
from tests.simulation.model import Step
from tests.simulation.peers import Peer
from tests.simulation.world import ACCOUNTS, AGENTS, PEERS, UNANSWERED, simulated

# Each write without an answer doubles a scope's states, so past this many an audit says which one is true.
MAX_STATES = 4
# Each episode scales the chances of all faults by one of these.
HARSHNESS = (0.25, 0.5, 1.5)
WEIGHTS = {
    "note": 14,
    "batch": 4,
    "edit": 10,
    "delete": 7,
    "link": 7,
    "recall": 14,
    "recall by meaning": 3,
    "read": 6,
    "list": 2,
    "trespass": 2,
    "core write": 14,
    "core delete": 2,
    "message": 4,
    "message again": 1,
    "claim change": 3,
    "ask": 2,
    "bound trespass": 1,
    "ingest": 2,
    "document query": 3,
    "export peer": 0.2,
    "export account": 0.05,
    "worker": 10,
    "erase agent": 0.4,
    "erase pool": 0.2,
    "erase peer or session": 0.5,
    "erase source": 0.2,
    "retention": 0.5,
}
# An erasure takes many steps, and a read between them may see any part of it.
DURING_ERASURE = ("note", "core write", "message", "ingest", "worker")
RIVALS = {
    **dict.fromkeys(("erase agent", "erase pool", "erase peer or session", "retention"), DURING_ERASURE),
    "erase source": ("message", "worker"),
    # Only a peer is exported as of one moment.
    "export account": ("message", "claim change", "ingest", "worker"),
    "export peer": ("message", "claim change", "ingest", "worker", "erase peer or session"),
}
# The first account has a retention. What was written in the last era is within it, and all before that is past it.
RETENTION_DAYS = 300
ERA_DAYS = 200


class Episode:
    def __init__(self, world):
        self.world, self.random, ids = world, world.random, {}
        users = [(account, agent) for account in ACCOUNTS for agent in AGENTS]
        self.shelves = [Shelf(world, *user, ids, pooled) for user in users for pooled in (False, True)]
        self.cores = {user: Core(world, *user) for user in users}
        labels = dict(zip(AGENTS, PEERS, strict=True))
        self.peers = {(account, agent): Peer(world, account, labels[agent]) for account, agent in users}
        self.documents = {(each, peer): Document(world, each, peer) for each in ACCOUNTS for peer in (None, *PEERS)}
        everyone = (*self.shelves, *self.cores.values(), *self.peers.values(), *self.documents.values())
        self.scopes = {each.scope: each for each in everyone}
        self.done = 0

    def run(self, operations):
        world = self.world
        for account in ACCOUNTS:
            world.insist(account, AGENTS[0], "POST", "/mem/pools", {"name": POOL})
        world.administer(ACCOUNTS[0], "PUT", f"/admin/accounts/{ACCOUNTS[0]}", {"retention_days": RETENTION_DAYS})
        harshness = self.random.choice(HARSHNESS)
        world.faults.chances = {fault: chance * harshness for fault, chance in CHANCES.items()}
        while self.done < operations:
            self._step()
        world.faults.chances = {}
        for each in self.scopes.values():
            world.run(each.audit)
        for account in ACCOUNTS:
            self._audit_events(account)

    def _step(self):
        shelf, kind = self.random.choice(self.shelves), self._choose(WEIGHTS)

        def rival():
            kinds = RIVALS.get(kind, WEIGHTS)
            # Mostly the same kind of thing in the same place, or the two would seldom meet.
            other = kind if kind in kinds and self.random.random() < 0.4 else self._choose(kinds)
            near = [each for each in self.shelves if each.scope == shelf.scope]
            return self._operate(other, self.random.choice(near if self.random.random() < 0.8 else self.shelves))

        self.world.run(lambda: self._operate(kind, shelf), rival)
        for scope, states in list(self.world.model.states.items()):
            if len(states) > MAX_STATES:
                self.world.run(self.scopes[scope].audit)

    def _choose(self, kinds):
        return self.random.choices(list(kinds), [WEIGHTS[kind] for kind in kinds])[0]

    def _operate(self, kind, shelf):
        core, peer = (each[shelf.account, shelf.agent] for each in (self.cores, self.peers))
        # Chosen by the shelf, so that rivals meet here too.
        document = self.documents[shelf.account, None if shelf.pooled else peer.peer]
        if kind != "worker":
            self.done += 1
            self.world.faults.counts.update(["operations", f"operations: {kind}"])
        return {
            "note": shelf.add,
            "batch": shelf.add_batch,
            "edit": shelf.edit,
            "delete": shelf.delete,
            "link": shelf.link,
            "recall": shelf.recall,
            "recall by meaning": shelf.recall_by_meaning,
            "read": shelf.read,
            "list": shelf.listing,
            "trespass": shelf.trespass,
            "core write": core.put,
            "core delete": core.delete,
            "message": peer.say,
            "message again": peer.say_again,
            "claim change": peer.change_claim,
            "ask": peer.ask,
            "bound trespass": lambda: peer.trespass(self._neighbour(peer)),
            "ingest": document.ingest,
            "document query": document.query,
            "export peer": lambda: self._export_peer(peer),
            "export account": lambda: self._export_account(shelf.account),
            "worker": self.world.work,
            "erase agent": lambda: self._erase_agent(core),
            "erase pool": lambda: self._erase_pool(shelf.account),
            "erase peer or session": lambda: self._erase_peer(peer),
            "erase source": document.erase,
            "retention": self._expire,
        }[kind]()

    def _neighbour(self, peer):
        return next(each for each in self.peers.values() if each.account == peer.account and each is not peer)

    def _export_peer(self, peer):
        return copy_into_new_account(peer, [peer, self.documents[peer.account, peer.peer]], peer_id=peer.peer)

    def _export_account(self, account):
        shelves = [each for each in self.shelves if (each.account, each.agent) == (account, AGENTS[0])]
        others = [each for each in (*self.peers.values(), *self.documents.values()) if each.account == account]
        core = self.cores[account, AGENTS[0]]
        return copy_into_new_account(core, [*shelves, core, *others])

    def _expire(self):
        """A new era. What has been idle for two must go, and nothing else may."""
        world, account = self.world, ACCOUNTS[0]
        peers = [each for each in self.peers.values() if each.account == account]
        # A peer's messages also keep its document.
        writers = {peer: [peer] for peer in peers}
        writers |= {(document := self.documents[account, peer.peer]): [document, peer] for peer in peers}
        idle = [each for each in writers if all(writer.surely_wrote < world.era for writer in writers[each])]
        world.era += 1
        world.time.ms += ERA_DAYS * DAY
        world.visit(account)
        return [
            Step(each.scope, dict.clear, all(writer.maybe_wrote < world.era - 1 for writer in writers[each]))
            for each in idle
        ]

    def _erase_agent(self, core):
        account, agent = core.account, core.agent
        status, _ = core.call("DELETE", "/mem/agent", confirm=agent)
        self.world.settle(account)

        def leave_pool(state):
            remove_notes(state, {tag for tag in state if isinstance(tag, str) and state[tag][0] == agent})

        effects = {core.scope: dict.clear, (account, "notes", agent): dict.clear, (account, "pool", POOL): leave_pool}
        return [Step(scope, apply, acknowledged=status != UNANSWERED) for scope, apply in effects.items()]

    def _erase_pool(self, account):
        self.world.insist(account, AGENTS[0], "DELETE", f"/mem/pools/{POOL}")
        self.world.insist(account, AGENTS[0], "POST", "/mem/pools", {"name": POOL})
        return [Step((account, "pool", POOL), dict.clear)]

    def _erase_peer(self, peer):
        """A peer's private document goes with it, and not with its session."""
        kind = self.random.choice(["peers", "sessions"])
        status, _ = peer.call("DELETE", f"{W}/{kind}/{peer.peer}")
        self.world.settle(peer.account)
        if status == 404:
            return [Step(peer.scope, lambda state: not state)]
        erased = [peer, self.documents[peer.account, peer.peer]] if kind == "peers" else [peer]
        return [Step(each.scope, dict.clear, acknowledged=status != UNANSWERED) for each in erased]

    def _audit_events(self, account):
        world = self.world
        for _ in range(len(world.queue.waiting) * 2):
            world.work()
        assert not world.queue.waiting, "A wakeup fails for ever."
        _, counts = world.insist(account, AGENTS[0], "GET", f"{W}/queue/status")
        sources = {
            each["id"] for each in world.insist(account, AGENTS[0], "GET", "/v1/sources", limit=100)[1]["sources"]
        }
        jobs = world.jobs(account)
        # An ingest that did not succeed may leave the counts with its source.
        kept = [job for job in jobs if job.status == "succeeded" or job.kind != INGEST or job.id in sources]
        least, most = (Counter(job.status for job in each) for each in (kept, jobs))
        assert all(least[status] <= count <= most[status] for status, count in counts.items()), most
        assert counts["queued"] == counts["running"] == 0


def run_episode(seed, operations):
    """Returns the counts of operations and faults."""
    with simulated(seed) as world:
        try:
            Episode(world).run(operations)
        except Exception as error:
            error.add_note("\n".join([*(str(line)[:700] for line in world.trace), f"The seed was {seed}."]))
            raise
        return world.faults.counts
