"""Workspaces and peers, and the labels that stand for them and for sessions. Creating one is get-or-create."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from recite.api.v1.basics import WORKSPACE, Page, Paged, page_of
from recite.api.v1.labels import NewLabel, Peer, PeerListing, Workspace
from recite.domain.access import Caller
from recite.domain.errors import NotFound, UnsupportedWorkspace
from recite.services.runtime import Runtime
from recite.store.clearing import while_open
from recite.store.contention import retry_on_conflict
from recite.store.counters import add_to, total
from recite.store.directory import register
from recite.store.keys import account_partition, digest
from recite.store.label_items import MEMBER, LabelItem, LabelKind, MemberItem, label_key, member_key, transcript
from recite.store.table import FIRST, LAST, Action, Erasing, read_prefix, read_range
from recite.text.metadata import mask_metadata


def require_workspace(workspace: str) -> None:
    if workspace != WORKSPACE:
        raise UnsupportedWorkspace(f"The only workspace is {WORKSPACE}.")


def create_workspace(runtime: Runtime, caller: Caller, workspace: str) -> Workspace:
    caller.require("memory.write")
    require_workspace(workspace)
    return _workspace(runtime, caller)


def list_workspaces(runtime: Runtime, caller: Caller, asked: Paged) -> Page[Workspace]:
    caller.require("memory.read")
    return page_of([_workspace(runtime, caller)][asked.start : asked.end], 1, asked)


def create_peer(runtime: Runtime, caller: Caller, new: NewLabel) -> Peer:
    caller.require("memory.write")
    return _peer(get_or_create(runtime, caller.reaching(new.id).account, "peers", new.id, new.metadata))


def get_peer(runtime: Runtime, caller: Caller, peer_id: str) -> Peer:
    caller.require("memory.read")
    return _peer(require_label(runtime, caller.reaching(peer_id).account, "peers", peer_id))


@retry_on_conflict
def set_peer_metadata(runtime: Runtime, caller: Caller, peer_id: str, metadata: dict[str, Any]) -> Peer:
    caller.require("memory.write")
    label = require_label(runtime, caller.reaching(peer_id).account, "peers", peer_id)
    label.metadata = mask_metadata(metadata)
    runtime.table.transact([label.put_if_unchanged()])
    return _peer(label)


def list_peers(runtime: Runtime, caller: Caller, asked: PeerListing) -> Page[Peer]:
    caller.require("memory.read")
    if caller.peer_id:
        own = runtime.table.get(label_key(caller.confined().account, "peers", caller.peer_id))
        rows = [own] if own and caller.peer_id.startswith(asked.prefix) else []
    elif asked.prefix:
        rows = list(read_prefix(runtime.table, label_key(caller.account, "peers", asked.prefix)))
    else:
        labels, count = page_of_labels(runtime, caller.account, "peers", asked)
        return page_of(map(_peer, labels), count, asked)
    return page_of((_peer(LabelItem.of(row)) for row in rows[asked.start : asked.end]), len(rows), asked)


def page_of_labels(runtime: Runtime, account: str, kind: LabelKind, asked: Paged) -> tuple[list[LabelItem], int]:
    """With the count of all. A numbered page is found only by reading up to it, so that starts at the nearer end."""
    count = total(runtime.table, account, kind)
    backwards = asked.start > max(count - asked.end, 0)
    start, end = (max(count - asked.end, 0), max(count - asked.start, 0)) if backwards else (asked.start, asked.end)
    rows = read_range(runtime.table, account_partition(account, kind), FIRST, LAST, reverse=backwards, page_size=end)
    labels = [LabelItem.of(row) for row in islice(rows, start, end)]
    return labels[::-1] if backwards else labels, count


def peers_in(runtime: Runtime, account: str, session_id: str) -> Iterator[str]:
    members = read_prefix(runtime.table, transcript(account, digest(session_id)).key(MEMBER))
    return (member.peer_id for member in map(MemberItem.of, members) if not member.erasure)


def has_placed_another(runtime: Runtime, account: str, session_id: str, peer_id: str) -> bool:
    """Whether the account has put any peer but this one in the session."""
    members = map(MemberItem.of, read_prefix(runtime.table, transcript(account, digest(session_id)).key(MEMBER)))
    return any(member.joined_at is None and member.peer_id != peer_id for member in members)


def labels_for_write(
    runtime: Runtime, account: str, peer_id: str, session_id: str, *, joining: dict[str, Any] | None = None
) -> list[Action]:
    """The actions that create whichever of a write's labels are missing.

    `joining` is given for a key that is bound to the peer: the metadata with which it enters the session.
    """
    member = MemberItem.at(member_key(account, session_id, peer_id), peer_id=peer_id)
    if joining is not None:
        member.joined_at, member.metadata = runtime.clock(), joining
    wanted: dict[LabelKind, str] = {"peers": peer_id, "sessions": session_id}
    open_session = while_open(transcript(account, digest(session_id)))
    labels = (label_key(account, *label) for label in wanted.items())
    found = runtime.table.batch_get([member.address, open_session.key, *labels])
    if open_session.key in found or (member.address in found and MemberItem.of(found[member.address]).erasure):
        raise Erasing
    actions: list[Action] = [open_session]
    if member.address not in found:
        actions += [member.put(), register(transcript(account, digest(session_id)))]
    for kind, label in wanted.items():
        if label_key(account, kind, label) not in found:
            item = LabelItem.at(label_key(account, kind, label), created_at=runtime.clock())
            if kind == "sessions" and joining is not None:
                item.creator, item.metadata = digest(peer_id), joining
            actions += [item.put_if_unchanged(), add_to(runtime.table, account, kind)]
        elif kind == "sessions" and joining is None and member.address not in found:
            item = LabelItem.of(found[label_key(account, kind, label)])
            if item.metadata and not item.shared and has_placed_another(runtime, account, session_id, peer_id):
                item.shared = True
                actions.append(item.put_if_unchanged())
    return actions


def require_label(runtime: Runtime, account: str, kind: LabelKind, label: str) -> LabelItem:
    item = LabelItem.find(runtime.table, label_key(account, kind, label))
    if item is None:
        raise NotFound(f"There is no such {kind.removesuffix('s')}.")
    return item


@retry_on_conflict
def get_or_create(runtime: Runtime, account: str, kind: LabelKind, label: str, metadata: dict[str, Any]) -> LabelItem:
    key = label_key(account, kind, label)
    item = LabelItem.find(runtime.table, key)
    if item is None:
        item = LabelItem.at(key, metadata=mask_metadata(metadata), created_at=runtime.clock())
        runtime.table.transact([item.put_if_unchanged(), add_to(runtime.table, account, kind)])
    return item


def _workspace(runtime: Runtime, caller: Caller) -> Workspace:
    label = get_or_create(runtime, caller.confined().account, "workspaces", WORKSPACE, {})
    return Workspace(id=WORKSPACE, created_at=label.created_at)


def _peer(label: LabelItem) -> Peer:
    return Peer(id=label.sk, metadata=label.metadata, created_at=label.created_at)
