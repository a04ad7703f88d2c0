"""The small twin of `python -m benchmarks.many_peers`."""

from benchmarks.many_peers import FEW, measure
from recite.store import counters


def test_one_peer_s_requests_read_as_much_among_more_peers(tmp_path, monkeypatch):
    # More peers fill more of the shards that hold their count.
    monkeypatch.setattr(counters, "SHARDS", 1)
    few, more = measure(tmp_path, (FEW, 3 * FEW))
    assert few == more
    assert all(use.operations and use.rows for use in few.values())
