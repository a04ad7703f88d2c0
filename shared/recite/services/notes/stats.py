"""How much an agent has stored."""

from pydantic import BaseModel

from recite.domain.access import Caller
from recite.services.notes.core import live_entries
from recite.services.notes.pools import all_pools
from recite.services.runtime import Runtime
from recite.store.log import read_head
from recite.store.note_items import agent_notes


class Stats(BaseModel):
    agent: str
    notes: int
    links: int
    coreKeys: int
    pools: int


def stats(runtime: Runtime, caller: Caller) -> Stats:
    caller.require("memory.read")
    head = read_head(runtime.table, agent_notes(caller.account, caller.agent))
    counts = {} if head.erasing else head.counts
    return Stats(
        agent=caller.agent,
        notes=counts.get("notes", 0),
        links=counts.get("links", 0),
        coreKeys=sum(1 for _ in live_entries(runtime.table, caller)),
        pools=sum(pool.created_by == caller.agent for pool in all_pools(runtime.table, caller.account)),
    )
