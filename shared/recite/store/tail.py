"""Reads the rows that a log's tail points at, for as few read units as their places allow."""

from collections.abc import Callable, Collection

from recite.store.table import Key, Row, Table, key_of, read_range

# A query is billed for its bytes and a get for 4 KB a row at least, but each query is another round trip.
MIN_RUN = 8

Runs = Callable[[list[str]], list[list[str]]]
"""Groups rising sort keys so that no other row lies inside a group. It may leave any of them out."""


def read_rows(table: Table, keys: Collection[Key], runs: Runs) -> dict[Key, Row]:
    """Those that exist, as `batch_get` would find them. The keys are all of one partition."""
    rows: dict[Key, Row] = {}
    scattered = {key.sk: key for key in keys}
    for run in runs(sorted(scattered)) if len(scattered) >= MIN_RUN else ():
        if len(run) >= MIN_RUN:
            together = [scattered.pop(sk) for sk in run]
            found = {key_of(row): row for row in read_range(table, together[0].pk, run[0], run[-1])}
            rows |= {key: found[key] for key in together if key in found}
    return rows | table.batch_get(list(scattered.values())) if scattered else rows
