"""Workspaces, peers and sessions. Creating one is get-or-create."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from recite.api.v1.basics import WORKSPACE, Page, Paged, page_of
from recite.api.v1.labels import NewLabel, Peer, Session, Workspace
from recite.domain.access import Caller
from recite.domain.errors import NotFound, UnsupportedWorkspace
from recite.services.messages.masking import mask_metadata
from recite.services.runtime import Runtime
from recite.store.clearing import while_open
from recite.store.contention import retry_on_conflict
from recite.store.counters import add_to, total
from recite.store.directory import register
from recite.store.keys import digest
from recite.store.label_items import MEMBER, LabelItem, LabelKind, MemberItem, label_key, member_key, transcript
from recite.store.table import Action, Erasing, read_prefix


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
    return _peer(get_or_create(runtime, caller.account, "peers", new.id, new.metadata))


def get_peer(runtime: Runtime, caller: Caller, peer_id: str) -> Peer:
    caller.require("memory.read")
    return _peer(require_label(runtime, caller.account, "peers", peer_id))


def list_peers(runtime: Runtime, caller: Caller, asked: Paged) -> Page[Peer]:
    caller.require("memory.read")
    peers = map(_peer, _listed(runtime, caller, "peers", asked))
    return page_of(peers, total(runtime.table, caller.account, "peers"), asked)


def create_session(runtime: Runtime, caller: Caller, new: NewLabel) -> Session:
    caller.require("memory.write")
    return _session(runtime, caller, get_or_create(runtime, caller.account, "sessions", new.id, new.metadata))


def get_session(runtime: Runtime, caller: Caller, session_id: str) -> Session:
    caller.require("memory.read")
    return _session(runtime, caller, require_label(runtime, caller.account, "sessions", session_id))


def list_sessions(runtime: Runtime, caller: Caller, asked: Paged) -> Page[Session]:
    caller.require("memory.read")
    sessions = (_session(runtime, caller, label) for label in _listed(runtime, caller, "sessions", asked))
    return page_of(sessions, total(runtime.table, caller.account, "sessions"), asked)


def peers_in(runtime: Runtime, account: str, session_id: str) -> Iterator[str]:
    members = read_prefix(runtime.table, transcript(account, digest(session_id)).key(MEMBER))
    return (MemberItem.of(row).peer_id for row in members)


def labels_for_write(runtime: Runtime, account: str, peer_id: str, session_id: str) -> list[Action]:
    """The actions that create whichever of a write's labels are missing."""
    member = MemberItem.at(member_key(account, session_id, peer_id), peer_id=peer_id)
    wanted: dict[LabelKind, str] = {"peers": peer_id, "sessions": session_id}
    open_session = while_open(transcript(account, digest(session_id)))
    labels = (label_key(account, *label) for label in wanted.items())
    found = runtime.table.batch_get([member.address, open_session.key, *labels])
    if open_session.key in found:
        raise Erasing
    actions: list[Action] = [open_session]
    if member.address not in found:
        actions += [member.put(), register(transcript(account, digest(session_id)))]
    for kind, label in wanted.items():
        if label_key(account, kind, label) not in found:
            item = LabelItem.at(label_key(account, kind, label), created_at=runtime.clock())
            actions += [item.put_if_unchanged(), add_to(runtime.table, account, kind)]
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


def _listed(runtime: Runtime, caller: Caller, kind: LabelKind, asked: Paged) -> Iterator[LabelItem]:
    rows = read_prefix(runtime.table, label_key(caller.account, kind, ""))
    return map(LabelItem.of, islice(rows, asked.start, asked.end))


def _workspace(runtime: Runtime, caller: Caller) -> Workspace:
    label = get_or_create(runtime, caller.account, "workspaces", WORKSPACE, {})
    return Workspace(id=WORKSPACE, created_at=label.created_at)


def _peer(label: LabelItem) -> Peer:
    return Peer(id=label.sk, metadata=label.metadata, created_at=label.created_at)


def _session(runtime: Runtime, caller: Caller, label: LabelItem) -> Session:
    return Session(**dict(_peer(label)), peer_ids=sorted(peers_in(runtime, caller.account, label.sk)))
