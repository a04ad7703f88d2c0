import random

import numpy as np
import pytest

from recite.search.index import Index
from recite.search.relevance import TURNED, match
from recite.search.vectors import LATER_VECTOR_SHARE, Aim, quantise

X, Y, SLANTED = (quantise(np.array(each)) for each in ([1.0, 0], [0.0, 1], [3.0, 4]))


def mirrored(rows):
    return rows[..., ::-1]


def aimed(aim, parts, allowed=None):
    indexes = [Index() for _ in parts]
    for index, part in zip(indexes, parts, strict=True):
        for vectors in part:
            index.add("", vectors)
    allowed = np.concatenate([index.alive for index in indexes]) if allowed is None else np.array(allowed)
    return match({}, aim.vector, indexes, allowed, aim).aimed


def test_a_stored_vector_is_turned_to_meet_the_aim():
    aim = Aim(X, mirrored)
    found = aimed(aim, [[SLANTED, Y + SLANTED], [], [None, SLANTED]], [True, True, True, False])
    assert found == pytest.approx([0.8, LATER_VECTOR_SHARE * 0.8, 0, 0], abs=0.01)
    assert aim.likeness(SLANTED) == pytest.approx(0.8, abs=0.01)


def test_the_work_of_turning_does_not_grow_with_the_memory():
    rng, turned = np.random.default_rng(0), []

    def counting(rows):
        turned.append(len(rows))
        return rows

    long_notes = [b"".join(quantise(rng.normal(size=64)) for _ in range(5)) for _ in range(10 * TURNED)]
    aimed(Aim(quantise(rng.normal(size=64)), counting), [long_notes[:100], long_notes[100:]])
    assert 0 < sum(turned) <= TURNED


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_slots_changes_no_result(seed):
    rng = random.Random(seed)
    distinct = [quantise(np.array([rng.gauss(1, 1) for _ in range(16)])) for _ in range(30)]
    vectors, aim = rng.choices(distinct, k=4 * TURNED), Aim(distinct[0], mirrored)
    shuffled = rng.sample(vectors, len(vectors))
    one, other = aimed(aim, [vectors]), aimed(aim, [shuffled[:50], shuffled[50:]])
    assert sorted(zip(vectors, one, strict=True)) == sorted(zip(shuffled, other, strict=True))
