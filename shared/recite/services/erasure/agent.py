"""The job that erases an agent's /mem data. The pools that it created stay, with other agents' notes."""

from functools import partial

import numpy as np

from recite.domain.filters import NoteFilter
from recite.services.erasure.leftovers import discard_copies, remove_leftovers
from recite.services.jobs.removal import erase_some
from recite.services.jobs.steps import in_stages, run_steps
from recite.services.notes.collection import Notes
from recite.services.notes.editing import stage_removal
from recite.services.notes.present import load_items
from recite.services.notes.view import NotesView
from recite.services.runtime import Runtime
from recite.store.core_items import agent_core
from recite.store.job_items import JobItem
from recite.store.log import Change
from recite.store.note_items import PoolPointer, agent_notes, authored_key, pool_notes
from recite.store.table import Delete, read_prefix

NOTES_A_STEP = 40


def erase_agent(runtime: Runtime, job: JobItem) -> None:
    account, agent = job.account, job.params["agent"]
    stages = in_stages(
        lambda _: _erase_pool_notes(runtime, account, agent),
        lambda _: erase_some(runtime, agent_notes(account, agent), agent_core(account, agent)),
        lambda _: remove_leftovers(runtime),
    )
    run_steps(runtime, job, stages)


def _erase_pool_notes(runtime: Runtime, account: str, agent: str) -> bool:
    """Covers the pools that the agent has since left, too."""
    row = next(read_prefix(runtime.table, authored_key(account, agent, "")), None)
    if row is None:
        return False
    pointer = PoolPointer.of(row)
    namespace = pool_notes(account, pointer.pool_id)

    def remove_some(notes: Notes, change: Change) -> bool:
        own = notes.view.facts["id"][np.flatnonzero(notes.view.allowed(NoteFilter(author=agent)))[:NOTES_A_STEP]]
        for item in load_items([(notes, note_id) for note_id in own.tolist()]):
            stage_removal(notes, change, item)
        return bool(len(own))

    def unlist(notes: Notes, change: Change) -> None:
        """Unless the agent has written there again meanwhile."""
        if not remove_some(notes, change):
            runtime.table.transact([Delete(pointer.address), notes.head.check_unchanged()])

    new_view = partial(NotesView, runtime.model)
    if not runtime.replicas.write(namespace, new_view, remove_some):
        discard_copies(runtime, namespace)
        runtime.replicas.write(namespace, new_view, unlist)
    return True
