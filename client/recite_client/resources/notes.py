"""An agent's notes, their links and their recall."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from recite_client.binding import D, Resource, listing, operation
from recite_client.calls import Listing, Plan, fetch, given, segment, send
from recite_client.paging import by_cursor
from recite_client.replies.messages import Erasure
from recite_client.replies.notes import (
    DeletedLink,
    DeletedNote,
    EditedNote,
    Note,
    NotePage,
    NoteWithLinks,
    Recall,
    Stats,
    StoredLink,
    StoredNote,
    StoredNotes,
    Trace,
)
from recite_client.resources.note_fields import (
    Filters,
    NewNote,
    NoteFields,
    NoteType,
    RecallOptions,
    Relationship,
    checked,
    parameters,
)

LARGEST_PAGE = 200


class Notes(Resource[D]):
    @operation
    def add(self, content: str, **fields: Unpack[NoteFields]) -> Plan[StoredNote]:
        """Not sent again after a fault, since a repeat that overtakes the first can be stored twice."""
        return send("POST", "/mem/notes", StoredNote, body={"content": content, **checked(fields, NoteFields)})

    @operation
    def add_many(self, notes: Iterable[NewNote]) -> Plan[StoredNotes]:
        """Up to 100, all or none."""
        return send("POST", "/mem/notes/batch", StoredNotes, body={"notes": [checked(each, NewNote) for each in notes]})

    @operation
    def get(self, note_id: int) -> Plan[NoteWithLinks]:
        return send("GET", _path(note_id), NoteWithLinks)

    @listing
    def list(self, **filters: Unpack[Filters]) -> Listing[Note]:
        """Latest write first."""
        params = {"limit": LARGEST_PAGE, **parameters(filters, Filters)}
        return by_cursor("/mem/notes", NotePage, lambda page: (page.notes, page.next_cursor), params)

    @operation
    def recall(self, query: str, **options: Unpack[RecallOptions]) -> Plan[Recall]:
        return recall_from("/mem", query, options)

    @operation
    def update(
        self,
        note_id: int,
        *,
        content: str | None = None,
        importance: float | None = None,
        type: NoteType | None = None,
        metadata: Mapping[str, Any] | None = None,
        if_match: int | None = None,
    ) -> Plan[EditedNote]:
        """`if_match` is the version that you read."""
        body = given(content=content, importance=importance, type=type, metadata=metadata)
        return send("PATCH", _path(note_id), EditedNote, body=body, headers={"If-Match": if_match})

    @operation
    def delete(self, note_id: int, *, if_match: int | None = None) -> Plan[DeletedNote]:
        return send("DELETE", _path(note_id), DeletedNote, headers={"If-Match": if_match})

    @operation
    def link(self, note_id: int, relationship: Relationship, target: int) -> Plan[StoredLink]:
        return fetch(f"{_path(note_id)}/link", StoredLink, target=target, relationship=relationship)

    @operation
    def unlink(self, note_id: int, relationship: Relationship, target: int) -> Plan[DeletedLink]:
        params = {"target": target, "relationship": relationship}
        return send("DELETE", f"{_path(note_id)}/link", DeletedLink, params=params)

    @operation
    def trace(self, note_id: int, *, depth: int | None = None) -> Plan[Trace]:
        return send("GET", f"{_path(note_id)}/trace", Trace, params={"depth": depth})

    @operation
    def stats(self) -> Plan[Stats]:
        return send("GET", "/mem/stats", Stats)

    @operation
    def erase_agent(self, *, confirm: str) -> Plan[Erasure]:
        """Erases all that the key's agent keeps in `/mem`, for good. `confirm` is the agent's name."""
        return send("DELETE", "/mem/agent", Erasure, params={"confirm": confirm})

    @operation
    def erasure(self, event_id: str) -> Plan[Erasure]:
        """How far `erase_agent` has come."""
        return send("GET", f"/mem/agent/events/{segment(event_id)}", Erasure)


def recall_from(base: str, query: str, options: RecallOptions) -> Plan[Recall]:
    """A recall that counts as a use is a write, and a repeat would count twice."""
    params = {"q": query, **parameters(options, RecallOptions)}
    return send("GET", f"{base}/recall", Recall, params=params, repeatable=options.get("touch") is False)


def _path(note_id: int) -> str:
    return f"/mem/notes/{segment(note_id)}"
