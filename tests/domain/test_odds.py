"""Weighing only lowers a chance, which lets its callers skip what is under a bar already."""

from hypothesis import given
from hypothesis import strategies as st

from recite.domain.odds import Discount, beside_best

chances = st.floats(0, 1, width=32)
ROUNDING = 1e-9


@given(chances, chances, st.integers(0, 3))
def test_a_rival_only_lowers_a_chance_and_the_best_keeps_its_own(one, other, weight):
    worse, best = sorted((one, other))
    assert 0 <= beside_best(worse, best, weight) <= worse + ROUNDING
    assert beside_best(best, best, weight) == best


@given(chances, st.floats(-1, 1), st.floats(-1, 1))
def test_a_less_alike_pair_never_keeps_more(chance, one, other):
    less, more = (Discount(0.5, 20).applied(chance, each) for each in sorted((one, other)))
    assert 0 <= less <= more + ROUNDING <= chance + 2 * ROUNDING
