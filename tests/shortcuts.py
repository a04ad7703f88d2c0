"""Spares the test process work that would only repeat itself. Every answer is still the model's or moto's own."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch
from weakref import WeakKeyDictionary


@contextmanager
def remembered_inference():
    """A loaded model runs once for each input, whichever test or backend brings it."""
    # Importing it through Recite turns its telemetry off.
    from recite.providers.minilm import onnxruntime

    run, known = onnxruntime.InferenceSession.run, WeakKeyDictionary()

    def run_once(session, names, inputs):
        outputs = known.setdefault(session, {})
        key = (*(names or ()), *((name, each.dtype, each.shape, each.tobytes()) for name, each in inputs.items()))
        if key not in outputs:
            outputs[key] = run(session, names, inputs)
        return [each.copy() for each in outputs[key]]

    with patch.object(onnxruntime.InferenceSession, "run", run_once):
        yield


@contextmanager
def quick_moto():
    from moto.dynamodb.models.dynamo_type import Item
    from moto.dynamodb.models.table import Table

    def copy_rows(table, _):
        """moto copies the whole table for each action of a transaction, in case it has to undo them."""
        backup = object.__new__(Table)
        vars(backup).update(vars(table), items=table.items.copy())
        backup.items.update({partition: rows.copy() for partition, rows in table.items.items()})
        return backup

    query = Table.query

    def query_partition(table, hash_key, *arguments, **options):
        """moto sorts the whole table for each query. Recite's has no index, so a query stays in one partition."""
        partition = object.__new__(Table)
        vars(partition).update(vars(table), items={hash_key: table.items.get(hash_key, {})})
        return query(partition, hash_key, *arguments, **options)

    with ExitStack() as patches:
        # Recite only replaces rows, so they can be shared.
        patches.enter_context(patch.object(Item, "__deepcopy__", lambda row, _: row, create=True))
        patches.enter_context(patch.object(Table, "__deepcopy__", copy_rows, create=True))
        patches.enter_context(patch.object(Table, "query", query_partition))
        yield
