"""Restores one key of core memory and its history."""

from recite.api.transfer.basics import BadRecord
from recite.api.transfer.mem import CoreChangeRecord, CoreRecord
from recite.api.transfer.records import Imported
from recite.services.transfer.import_call import ImportCall
from recite.store.batches import in_batches
from recite.store.clearing import while_open
from recite.store.contention import retry_on_conflict
from recite.store.core_items import CoreChangeItem, CoreItem, agent_core, core_change_key, core_key
from recite.store.directory import register
from recite.store.table import Action, Erasing, Key, Put


@retry_on_conflict
def restore_core(call: ImportCall, records: list[CoreRecord | CoreChangeRecord]) -> Imported:
    runtime, key, tally = call.runtime, records[0].key, call.tally(len(records))
    namespace = agent_core(call.caller.account, call.caller.agent)
    is_open = while_open(namespace)
    if runtime.table.get(is_open.key):
        raise Erasing
    entry = CoreItem.find(runtime.table, core_key(namespace, key))
    earlier = runtime.table.batch_get(list({core_change_key(namespace, key, each.written) for each in records}))
    changes: dict[Key, Put] = {}
    for record in records:
        address = core_change_key(namespace, key, record.written)
        if isinstance(record, CoreRecord):
            if entry is None:
                entry = CoreItem.at(core_key(namespace, key), **record.model_dump(exclude={"kind", "key"}))
                tally.added += 1
            elif entry.value == record.value:
                tally.present += 1
            else:
                tally.skip(f"the core key {key}, which keeps the state that it has here")
        elif entry is None:
            raise BadRecord(record, "It changes a core key that has no record before it.")
        elif address in earlier or address in changes:
            tally.present += 1
        elif record.written > entry.written:
            tally.skip(f"changes to the core key {key} that are later than its value here")
        else:
            fields = record.model_dump(exclude={"kind"})
            changes[address] = CoreChangeItem.at(address, id=runtime.change_ids.next(), **fields).put()
            tally.added += 1
    if entry and tally.added:
        always: list[Action] = [register(namespace), is_open]
        # Each batch rewrites the entry, which fences off a purge. An import that is cut short can be repeated.
        for batch in list(in_batches(runtime.table, list(changes.values()), [entry.put(), *always])) or [[]]:
            runtime.table.transact([entry.put_if_unchanged(), *always, *batch])
    return tally
