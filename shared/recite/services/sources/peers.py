"""What ties a private source to its peer, and which sources a key may see or change."""

from recite.domain.access import Caller
from recite.domain.errors import Forbidden
from recite.services.runtime import Runtime
from recite.store.contention import retry_on_conflict
from recite.store.counters import add_to
from recite.store.journal import commit, settled_head
from recite.store.keys import digest
from recite.store.label_items import LabelItem, label_key
from recite.store.log import Change, read_head
from recite.store.memory_items import memory
from recite.store.source_items import HAS_PRIVATE, SourceItem
from recite.store.table import Action, Erasing


def may_see(caller: Caller, source: SourceItem) -> bool:
    return source.peer_id is None or caller.reaches(source.peer_id)


def changing(caller: Caller, peer_id: str | None) -> Caller:
    """Admits the caller to change that peer's private sources, or with None the shared ones."""
    if peer_id is None and caller.peer_id is not None:
        raise Forbidden("This key is bound to one peer, so it can change only sources that have that peerId.")
    return caller if peer_id is None else caller.reaching(peer_id)


def stored_upload_id(caller: Caller, upload_id: object) -> str:
    """A bound key's uploads lie apart, so that no other key ingests them, and they are erased with its peer."""
    return f"{digest(caller.peer_id)}-{upload_id}" if caller.peer_id else str(upload_id)


def require_open(runtime: Runtime, account: str, peer_id: str) -> None:
    if read_head(runtime.table, memory(account, digest(peer_id))).erasing:
        raise Erasing


def with_peer(runtime: Runtime, account: str, peer_id: str) -> list[Action]:
    """The actions that create the peer if it is missing, and fail if its erasure begins meanwhile."""
    label = LabelItem.find(runtime.table, key := label_key(account, "peers", peer_id))
    require_open(runtime, account, peer_id)
    if label:
        return [label.check_unchanged()]
    return [LabelItem.at(key, created_at=runtime.clock()).put_if_unchanged(), add_to(runtime.table, account, "peers")]


@retry_on_conflict
def announce(runtime: Runtime, account: str, source: SourceItem) -> None:
    """Tell the peer's asks to open its private sources, so that those of other peers spend no read on looking."""
    if source.peer:
        namespace = memory(account, source.peer)
        head, change = settled_head(runtime.table, namespace), Change()
        # A peer's erasure takes this source too, and the job then fails at its next step.
        if not head.counts.get(HAS_PRIVATE) and not head.erasing:
            change.counts[HAS_PRIVATE] = 1
            commit(runtime.table, namespace, head, change)
