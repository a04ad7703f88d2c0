"""Not in `make test`, because the metered stack loads every handler and model."""

import time

from benchmarks.cost.idle import scheduled, standing
from benchmarks.cost.prices import dollars
from benchmarks.cost.workloads import stack_over
from recite_local.template import load


def test_an_idle_month_costs_at_most_a_dollar_and_a_half(monkeypatch):
    # With the processor's clock stopped, the figure is the same on every machine. `make bench-cost` lets it run.
    monkeypatch.setattr(time, "process_time", lambda: 0.0)
    with stack_over(None) as stack:
        lines = standing(load()) | scheduled(load(), stack)
    assert 1 < sum(map(dollars, lines.values())) <= 1.5
