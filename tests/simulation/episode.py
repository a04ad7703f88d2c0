"""One seeded episode: random operations under faults, and then an audit of everything."""

from tests.services.calls import W
from tests.simulation.agents import POOL, Core, Shelf, remove_notes
from tests.simulation.cloud import CHANCES
from tests.simulation.model import Step
from tests.simulation.peers import Peer
from tests.simulation.world import ACCOUNTS, AGENTS, UNANSWERED, simulated

# Each write without an answer doubles a scope's states, so past this many an audit says which one is true.
MAX_STATES = 4
WEIGHTS = {
    "note": 14,
    "batch": 4,
    "edit": 10,
    "delete": 7,
    "link": 7,
    "recall": 14,
    "read": 6,
    "list": 2,
    "trespass": 2,
    "core write": 14,
    "core delete": 2,
    "message": 4,
    "claim change": 3,
    "worker": 10,
    "erase agent": 0.4,
    "erase pool": 0.2,
    "erase peer or session": 0.5,
}
# An erasure takes many steps, and a read between them may see any part of it.
DURING_ERASURE = ("note", "core write", "message", "worker")


class Episode:
    def __init__(self, world):
        self.world, self.random, ids = world, world.random, {}
        users = [(account, agent) for account in ACCOUNTS for agent in AGENTS]
        self.shelves = [Shelf(world, *user, ids, pooled) for user in users for pooled in (False, True)]
        self.cores = {user: Core(world, *user) for user in users}
        self.peers = {(account, agent): Peer(world, account, f"friend-of-{agent}") for account, agent in users}
        self.scopes = {each.scope: each for each in (*self.shelves, *self.cores.values(), *self.peers.values())}
        self.done = 0

    def run(self, operations):
        world = self.world
        for account in ACCOUNTS:
            world.insist(account, AGENTS[0], "POST", "/mem/pools", {"name": POOL})
        harshness = self.random.choice([0.25, 0.5, 1.5])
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
            kinds = DURING_ERASURE if kind.startswith("erase") else WEIGHTS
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
            "read": shelf.read,
            "list": shelf.listing,
            "trespass": shelf.trespass,
            "core write": core.put,
            "core delete": core.delete,
            "message": peer.say,
            "claim change": peer.change_claim,
            "worker": self.world.work,
            "erase agent": lambda: self._erase_agent(core),
            "erase pool": lambda: self._erase_pool(shelf.account),
            "erase peer or session": lambda: self._erase_peer(peer),
        }[kind]()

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
        status, _ = peer.call("DELETE", f"{W}/{self.random.choice(['peers', 'sessions'])}/{peer.label}")
        self.world.settle(peer.account)
        if status == 404:
            return [Step(peer.scope, lambda state: not state)]
        return [Step(peer.scope, dict.clear, acknowledged=status != UNANSWERED)]

    def _audit_events(self, account):
        world = self.world
        for _ in range(len(world.queue.waiting) * 2):
            world.work()
        assert not world.queue.waiting, "A wakeup fails for ever."
        statuses = [job.status for job in world.jobs(account)]
        _, counts = world.insist(account, AGENTS[0], "GET", f"{W}/queue/status")
        assert counts == {status: statuses.count(status) for status in counts}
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
