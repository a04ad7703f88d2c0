"""Withdraws a claim or deletes a note, by its short id."""

from recite.api.v1.claims import Withdrawal
from recite.domain.access import Caller
from recite.domain.errors import Invalid, NotFound
from recite.services.agent.short_ids import (
    UNKNOWN,
    Kind,
    bare,
    find_claim,
    kind_of,
    note_number,
    note_short_id,
    short_id,
)
from recite.services.claims.changes import withdraw_claim
from recite.services.claims.reading import read_claim
from recite.services.memory.view import read_memory
from recite.services.notes.collection import Collection, Notes
from recite.services.notes.editing import delete_note
from recite.services.notes.present import load_notes
from recite.services.runtime import Runtime
from recite.store.keys import digest

INSTEAD: dict[Kind, str] = {
    "message": "That is a message. Search for what it says, and forget those claims (ids with c), which also hides"
    " their words in it. Only erasing its session, through the API or the console, removes a message.",
    "document": "That is a document. Tell the user to delete it in the console, or with DELETE /v1/sources/{id}.",
    "core": "That is core memory. Tell the user to delete it in the console, or with DELETE /mem/core-entry?key=KEY.",
}


def forget(runtime: Runtime, caller: Caller, peer_id: str, given: str) -> str:
    caller.require("memory.write")
    kind = kind_of(given)
    if kind in INSTEAD:
        raise Invalid(f"Nothing was forgotten. {INSTEAD[kind]}")
    return _delete_note(runtime, caller, given) if kind == "note" else _withdraw(runtime, caller, peer_id, given)


def _withdraw(runtime: Runtime, caller: Caller, peer_id: str, given: str) -> str:
    account = caller.reaching(peer_id).account
    claim = read_memory(
        runtime, account, digest(peer_id), lambda memory: read_claim(memory, find_claim(memory.view, given))
    )
    if claim.state != "withdrawn":
        withdraw_claim(runtime, caller, claim.id, Withdrawal(head_revision=claim.head_revision))
    return f"Forgotten: claim [{short_id('c', claim.id)}] is withdrawn."


def _delete_note(runtime: Runtime, caller: Caller, given: str) -> str:
    name, number = bare(given).lower(), note_number(given)

    def is_there(notes: Notes) -> bool:
        chosen = [(notes, number)] if number in notes.view.slots else []
        return name in map(note_short_id, load_notes(chosen, runtime.clock()))

    if caller.peer_id or not Collection(runtime, caller).read(is_there):
        raise NotFound(UNKNOWN)
    delete_note(runtime, caller, number)
    return f"Forgotten: note [{name}] is deleted."
