"""Pools, their members and their notes."""

from recite.api.fields import Name
from recite.api.mem.notes import NewNote
from recite.api.mem.pools import (
    CreatedPool,
    DeletedPool,
    NewPool,
    Pool,
    PoolNotePage,
    PoolPage,
    PoolWithCount,
    StoredPoolNote,
)
from recite.api.paging import NO_LIMIT, clamp
from recite.services.notes import adding, pools, reading
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Agent, Here
from recite.web.mem_params import Cursor, Filter, IdempotencyKey, IfPoolMatches, Limit
from recite.web.names import MemberInQuery

app = create_app("pools")


@app.post("/mem/pools", status_code=201)
def create_pool(runtime: Here, caller: Agent, body: NewPool) -> CreatedPool:
    """Create a pool. Without `members`, every agent of the account is one."""
    return pools.create_pool(runtime, caller, body)


@app.get("/mem/pools")
def list_pools(runtime: Here, caller: Agent, limit: Limit = None, cursor: Cursor = None) -> PoolPage:
    """List the pools that you belong to, by name."""
    return pools.list_pools(runtime, caller, clamp(limit, NO_LIMIT, NO_LIMIT), cursor)


@app.get("/mem/pools/{name}")
def get_pool(runtime: Here, caller: Agent, name: str) -> PoolWithCount:
    """Read a pool with its number of notes."""
    return pools.get_pool(runtime, caller, name)


@app.delete("/mem/pools/{name}")
def delete_pool(runtime: Here, caller: Agent, name: str, if_match: IfPoolMatches) -> DeletedPool:
    """Delete a pool that you created, with its notes."""
    return pools.delete_pool(runtime, caller, name, if_match)


@app.put("/mem/pools/{name}/members/{agent:path}")
def add_member(runtime: Here, caller: Agent, name: str, agent: Name, if_match: IfPoolMatches) -> Pool:
    """Admit an agent to a pool that you created."""
    return pools.set_membership(runtime, caller, name, agent, member=True, if_match=if_match)


@app.delete("/mem/pools/{name}/members/{agent:path}")
def remove_member(runtime: Here, caller: Agent, name: str, agent: Name, if_match: IfPoolMatches) -> Pool:
    """Remove an agent from a pool that you created. Its notes stay."""
    return pools.set_membership(runtime, caller, name, agent, member=False, if_match=if_match)


@app.put("/mem/pools/{name}/members")
def add_any_member(runtime: Here, caller: Agent, name: str, agent: MemberInQuery, if_match: IfPoolMatches) -> Pool:
    """Admit an agent. Unlike a path, the query can carry any name."""
    return add_member(runtime, caller, name, agent, if_match)


@app.delete("/mem/pools/{name}/members")
def remove_any_member(runtime: Here, caller: Agent, name: str, agent: MemberInQuery, if_match: IfPoolMatches) -> Pool:
    """Remove an agent of any name."""
    return remove_member(runtime, caller, name, agent, if_match)


@app.post("/mem/pools/{name}/notes", status_code=201)
def add_pool_note(
    runtime: Here,
    caller: Agent,
    name: str,
    body: NewNote,
    if_match: IfPoolMatches,
    idempotency_key: IdempotencyKey = None,
) -> StoredPoolNote:
    """Store a note in a pool."""
    return adding.add_pool_note(runtime, caller, name, body, if_match, idempotency_key)


@app.get("/mem/pools/{name}/notes")
def list_pool_notes(
    runtime: Here, caller: Agent, name: str, wanted: Filter, limit: Limit = None, cursor: Cursor = None
) -> PoolNotePage:
    """List a pool's notes, last written first."""
    return reading.list_pool_notes(runtime, caller, name, wanted, clamp(limit, 100, 500), cursor)


handler = lambda_handler(app)
