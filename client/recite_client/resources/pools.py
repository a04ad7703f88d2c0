"""Pools of notes. `if_match` is a pool's id, which a later pool of the same name does not share."""

from collections.abc import Sequence
from typing import Unpack

from recite_client.binding import D, Resource, listing, operation
from recite_client.calls import Listing, Plan, given, key_or_new, locate, segment, send
from recite_client.paging import by_cursor
from recite_client.replies.notes import Note, Recall
from recite_client.replies.pools import (
    CreatedPool,
    DeletedPool,
    Pool,
    PoolNotePage,
    PoolPage,
    PoolWithCount,
    StoredPoolNote,
)
from recite_client.resources.note_fields import Filters, NoteFields, RecallOptions, checked, parameters
from recite_client.resources.notes import recall_from


class Pools(Resource[D]):
    @operation
    def create(self, name: str, *, members: Sequence[str] | None = None) -> Plan[CreatedPool]:
        """Without `members` it is open to the whole account, for good."""
        return send("POST", "/mem/pools", CreatedPool, body=given(name=name, members=members))

    @operation
    def get(self, name: str) -> Plan[PoolWithCount]:
        return send("GET", _path(name), PoolWithCount)

    @listing
    def list(self) -> Listing[Pool]:
        return by_cursor("/mem/pools", PoolPage, lambda page: (page.pools, page.next_cursor), {})

    @operation
    def delete(self, name: str, *, if_match: str | None = None) -> Plan[DeletedPool]:
        return send("DELETE", _path(name), DeletedPool, headers={"If-Match": if_match})

    @operation
    def add_member(self, name: str, agent: str, *, if_match: str | None = None) -> Plan[Pool]:
        path, named = _member(name, agent)
        return send("PUT", path, Pool, params=named, headers={"If-Match": if_match}, repeatable=True)

    @operation
    def remove_member(self, name: str, agent: str, *, if_match: str | None = None) -> Plan[Pool]:
        path, named = _member(name, agent)
        return send("DELETE", path, Pool, params=named, headers={"If-Match": if_match})

    @operation
    def add_note(
        self,
        name: str,
        content: str,
        *,
        idempotency_key: str | None = None,
        if_match: str | None = None,
        **fields: Unpack[NoteFields],
    ) -> Plan[StoredPoolNote]:
        body = {"content": content, **checked(fields, NoteFields)}
        headers = {"Idempotency-Key": key_or_new(idempotency_key), "If-Match": if_match}
        return send("POST", f"{_path(name)}/notes", StoredPoolNote, body=body, headers=headers, repeatable=True)

    @listing
    def notes(self, name: str, **filters: Unpack[Filters]) -> Listing[Note]:
        params = parameters(filters, Filters)
        return by_cursor(f"{_path(name)}/notes", PoolNotePage, lambda page: (page.notes, page.next_cursor), params)

    @operation
    def recall(self, name: str, query: str, **options: Unpack[RecallOptions]) -> Plan[Recall]:
        return recall_from(_path(name), query, options)


def _path(name: str) -> str:
    return f"/mem/pools/{segment(name)}"


def _member(pool: str, agent: str) -> tuple[str, dict[str, str]]:
    members = f"{_path(pool)}/members"
    return locate(agent, path=f"{members}/{{}}", query_path=members, parameter="agent")
