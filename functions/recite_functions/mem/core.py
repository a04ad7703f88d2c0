"""Core memory. A key is named in the path, or in the query, which is safe for every key."""

from fastapi import Response

from recite.api.mem.core import Core, CoreHistory, CorePage, CoreValue, DeletedCore
from recite.api.paging import NO_LIMIT, clamp
from recite.services.notes import core
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Agent, Here
from recite.web.mem_params import Cursor, IfCoreMatches, Limit
from recite.web.names import KeyInPath, KeyInQuery

app = create_app("core")


@app.get("/mem/core")
def list_core(runtime: Here, caller: Agent, limit: Limit = None, cursor: Cursor = None) -> CorePage:
    """List core memory by key."""
    return core.list_core(runtime, caller, clamp(limit, NO_LIMIT, NO_LIMIT), cursor)


# Keys may hold slashes, so this has to come before the route that reads a key.
@app.get("/mem/core/{key:path}/history")
def core_history(runtime: Here, caller: Agent, key: str, limit: Limit = None, cursor: Cursor = None) -> CoreHistory:
    """List a key's changes, newest first."""
    return core.core_history(runtime, caller, key, clamp(limit, 10, 100), cursor)


@app.get("/mem/core/{key:path}")
def get_core(runtime: Here, caller: Agent, key: KeyInPath, response: Response) -> Core:
    """Read a key."""
    return _tagged(response, core.get_core(runtime, caller, key))


@app.put("/mem/core/{key:path}")
def set_core(
    runtime: Here, caller: Agent, key: KeyInPath, body: CoreValue, if_match: IfCoreMatches, response: Response
) -> Core:
    """Write a key. Its version rises, and the old value goes into its history."""
    return _tagged(response, core.set_core(runtime, caller, key, body.value, if_match))


@app.delete("/mem/core/{key:path}")
def delete_core(
    runtime: Here, caller: Agent, key: KeyInPath, if_match: IfCoreMatches, purge: bool = False
) -> DeletedCore:
    """Delete a key. Its last value goes into its history, which stays unless `purge` is true."""
    return core.delete_core(runtime, caller, key, if_match, purge)


@app.get("/mem/core-entry")
def get_core_entry(runtime: Here, caller: Agent, key: KeyInQuery, response: Response) -> Core:
    """Read a key. Unlike a path, the query can carry any key."""
    return get_core(runtime, caller, key, response)


@app.put("/mem/core-entry")
def set_core_entry(
    runtime: Here, caller: Agent, key: KeyInQuery, body: CoreValue, if_match: IfCoreMatches, response: Response
) -> Core:
    """Write any key."""
    return set_core(runtime, caller, key, body, if_match, response)


@app.delete("/mem/core-entry")
def delete_core_entry(
    runtime: Here, caller: Agent, key: KeyInQuery, if_match: IfCoreMatches, purge: bool = False
) -> DeletedCore:
    """Delete any key, and with `purge` its history."""
    return delete_core(runtime, caller, key, if_match, purge)


@app.get("/mem/core-entry/history")
def core_entry_history(
    runtime: Here, caller: Agent, key: KeyInQuery, limit: Limit = None, cursor: Cursor = None
) -> CoreHistory:
    """List any key's changes, newest first."""
    return core_history(runtime, caller, key, limit, cursor)


def _tagged(response: Response, entry: Core) -> Core:
    response.headers["ETag"] = f'"{entry.etag}"'
    return entry


handler = lambda_handler(app)
