"""Links notes. Both ends lie in one collection, so a link never leads out of a namespace."""

from recite.api.mem.notes import DeletedLink, NewLink, StoredLink
from recite.domain.access import Caller
from recite.domain.errors import Invalid, NotFound
from recite.services.notes.collection import Notes, collection_of, require_note
from recite.services.runtime import Runtime
from recite.store.log import Change
from recite.store.note_items import LinkItem, link_key


def require_source(runtime: Runtime, caller: Caller, source: int) -> None:
    caller.require("memory.write")
    collection_of(runtime, caller, source).write(lambda notes, _: require_note(notes, source, "Source note"))


def link_notes(runtime: Runtime, caller: Caller, source: int, new: NewLink) -> StoredLink:
    caller.require("memory.write")

    def decide(notes: Notes, change: Change) -> int:
        require_note(notes, source, "Source note")
        if new.target == source:
            raise Invalid("target must be another note: a note cannot link to itself.")
        require_note(notes, new.target, "Target note")
        return stage_link(runtime, notes, change, source, new)

    link_id = collection_of(runtime, caller, source).write(decide)
    return StoredLink(id=link_id, source=source, target=new.target, relationship=new.relationship)


def unlink_notes(runtime: Runtime, caller: Caller, source: int, link: NewLink) -> DeletedLink:
    caller.require("memory.write")

    def decide(notes: Notes, change: Change) -> int:
        require_note(notes, source, "Source note")
        edge = notes.view.graph.find(source, link.target, link.relationship)
        if edge is None:
            raise NotFound("Link not found")
        change.drop(link_key(notes.namespace, source, link.target, link.relationship))
        change.counts["links"] -= 1
        return edge.id

    link_id = collection_of(runtime, caller, source).write(decide)
    return DeletedLink(id=link_id, source=source, target=link.target, relationship=link.relationship)


def stage_link(runtime: Runtime, notes: Notes, change: Change, source: int, new: NewLink) -> int:
    """Put the link into `change` unless it exists, and return its id."""
    graph, address = notes.view.graph, link_key(notes.namespace, source, new.target, new.relationship)
    if edge := graph.find(source, new.target, new.relationship):
        if graph.is_overruled(edge):
            # The decision has been reversed once more, so this is the latest link again.
            latest = max(runtime.clock(), graph.edges(source)[-1].created_at + 1)
            change.put(LinkItem.at(address, **edge._replace(created_at=latest)._asdict()))
        return edge.id
    link = LinkItem.at(
        address,
        id=runtime.link_ids.next(),
        source_id=source,
        target_id=new.target,
        relationship=new.relationship,
        created_at=runtime.clock(),
    )
    change.counts["links"] += link.address not in change.writes
    change.put(link)
    return link.id
