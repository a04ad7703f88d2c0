"""Starts erasures. One transaction closes what is to go and records the job that removes it."""

from recite.api.v1.messages import Erasure, Event
from recite.domain.access import Admin, Caller
from recite.domain.errors import Invalid, NotFound
from recite.services.accounts.keys import revoke_some
from recite.services.jobs.states import enqueue, find_job, new_job, send_wakeup
from recite.services.messages.events import present_event
from recite.services.messages.labels import require_label
from recite.services.runtime import Runtime
from recite.store.clearing import closing, while_open
from recite.store.contention import retry_on_conflict
from recite.store.core_items import agent_core
from recite.store.counters import add_to
from recite.store.directory import register
from recite.store.inbox_items import inbox
from recite.store.job_items import JobItem
from recite.store.journal import settled_head
from recite.store.keys import Namespace, digest
from recite.store.label_items import LabelKind, MemberItem, member_key, transcript
from recite.store.memory_items import memory
from recite.store.note_items import agent_notes
from recite.store.table import Action


def erase_peer(runtime: Runtime, caller: Caller, peer_id: str) -> Erasure:
    caller.require("memory.write")
    account, peer = caller.reaching(peer_id).account, digest(peer_id)
    closed = [inbox(account, peer), memory(account, peer)]
    job = new_job(runtime, account, "erase_peer", peer)
    job.peer = peer
    return _start(runtime, job, closed, ("peers", peer_id))


def erase_session(runtime: Runtime, caller: Caller, session_id: str) -> Erasure:
    caller.require("memory.write")
    if caller.peer_id is not None:
        return _erase_part(runtime, caller.confined().account, session_id, caller.peer_id)
    account, session = caller.account, digest(session_id)
    job = new_job(runtime, account, "erase_session", f"session-{session}", session=session)
    return _start(runtime, job, [transcript(account, session)], ("sessions", session_id))


def erase_agent(runtime: Runtime, caller: Caller, confirm: str) -> Erasure:
    caller.require("memory.write")
    account, agent = caller.account, caller.agent
    if confirm != agent:
        raise Invalid("confirm must be your agent's name. Nothing was erased.")
    job = new_job(runtime, account, "erase_agent", _agent_target(caller), agent=agent)
    return _start(runtime, job, [agent_notes(account, agent), agent_core(account, agent)])


def agent_erasure(runtime: Runtime, caller: Caller, event_id: str) -> Erasure:
    caller.require("memory.read")
    return Erasure(event_id=event_id, **_require(runtime, caller.account, event_id, _agent_target(caller)).fields)


def erase_account(runtime: Runtime, _: Admin, account: str) -> Erasure:
    erasure = _start(runtime, new_job(runtime, account, "erase_account", "account"), [])
    # The job does this too. Doing it here as well stops most keys before the caller has its reply.
    revoke_some(runtime, account)
    return erasure


def account_erasure(runtime: Runtime, _: Admin, account: str, event_id: str) -> Event:
    return present_event(_require(runtime, account, event_id, "account"))


@retry_on_conflict
def _start(
    runtime: Runtime, draft: JobItem, closed: list[Namespace], label: tuple[LabelKind, str] | None = None
) -> Erasure:
    job = JobItem.of(draft.serialize())
    actions: list[Action] = []
    if label:
        item = require_label(runtime, job.account, *label)
        actions += [item.delete_if_unchanged(), add_to(runtime.table, job.account, label[0], -1)]
    for namespace in closed:
        actions += closing(runtime.table, namespace)
    runtime.table.transact([*actions, *enqueue(runtime, job)])
    send_wakeup(runtime, job)
    return Erasure(event_id=job.id, status="queued")


@retry_on_conflict
def _erase_part(runtime: Runtime, account: str, session_id: str, peer_id: str) -> Erasure:
    table, said = runtime.table, inbox(account, digest(peer_id))
    head = settled_head(table, said)
    member = MemberItem.find(table, member_key(account, session_id, peer_id))
    if member is None or member.erasure or head.erasing:
        raise NotFound("There is no such session.")
    require_label(runtime, account, "sessions", session_id)
    job = new_job(runtime, account, "erase_part", said.label, session=digest(session_id), label=session_id)
    job.params["guest"] = member.joined_at is not None
    job.peer, member.erasure = said.label, job.id
    # Moving the head makes a write that is under way look at the member again.
    is_open = while_open(transcript(account, digest(session_id)))
    table.transact([member.put(), head.put_if_unchanged(), is_open, register(said), *enqueue(runtime, job)])
    send_wakeup(runtime, job)
    return Erasure(event_id=job.id, status="queued")


def _agent_target(caller: Caller) -> str:
    return f"agent-{digest(caller.agent)}"


def _require(runtime: Runtime, account: str, event_id: str, target: str) -> JobItem:
    job = find_job(runtime, account, event_id)
    if job is None or job.target != target:
        raise NotFound("There is no such erasure.")
    return job
