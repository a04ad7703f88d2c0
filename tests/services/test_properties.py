"""Many examples on SQLite and a few on moto, whose writes are slow."""

from random import Random

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from recite_local.sqlite_table import SqliteTable
from tests.services.calls import Peer, assert_exact, contents

FACTS = [
    *(f"I live in {city}." for city in ["Oslo", "Lima", "Rome"]),
    *(f"I {verb} olives." for verb in ["love", "hate"]),
    "My dog is called Pip.",
]
AWKWARD = [
    "\r\n",
    ". ",
    "。",
    "\u2028",
    "e\u0301",
    "👩‍👩‍👧",
    "İß",
    "ﬁ",
    "\u202e",
    "\x00",
    "\ufeff",
    '"',
    "I like ",
    "我喜欢",
]
TEXT = st.lists(st.text(max_size=12) | st.sampled_from(AWKWARD + FACTS), max_size=6).map("".join)
WRITES = st.lists(st.tuples(st.sampled_from(FACTS), st.integers(1, 4)), min_size=3, max_size=5)


@pytest.fixture
def examples(table):
    def sized(on_sqlite):
        count = on_sqlite if isinstance(table, SqliteTable) else 1
        checks = list(HealthCheck)
        return settings(
            max_examples=count, derandomize=True, database=None, deadline=None, suppress_health_check=checks
        )

    return sized


def test_citations_are_exact_for_any_unicode_text(alice, examples):
    @examples(30)
    @example("".join(AWKWARD), "".join(AWKWARD[::-1]), True)
    @given(TEXT, TEXT, st.booleans())
    def check(before, after, infer):
        sam, text = Peer(alice), f"{before}\n\nMy kayak is orange.\n\n{after}"
        sam.say(text, infer=infer)
        messages = sam.messages()
        assert contents(messages) == [text]
        blocks = sam.ask(text.replace("\x00", ""))["blocks"]
        assert_exact(sam.claims() + blocks, messages)
        assert infer or contents(sam.claims()) == [text]

    check()


def outcome(peer):
    return sorted(
        (
            claim["content"],
            claim["state"],
            claim["valid_at"],
            claim["invalid_at"],
            sorted(each["said_at"] for each in cited),
        )
        for claim in peer.claims(state=["current", "disputed", "superseded"])
        for cited in [claim["citations"]]
    )


def test_final_claims_depend_on_dates_not_on_arrival_or_redelivery(deployment, alice, examples):
    @examples(15)
    @example([(FACTS[0], 1), (FACTS[1], 2), (FACTS[0], 3), (FACTS[2], 3)], 1)
    @given(WRITES, st.integers())
    def check(writes, seed):
        random = Random(seed)
        orderly, shuffled = Peer(alice), Peer(alice)
        for text, day in sorted(writes, key=lambda write: write[1]):
            orderly.send(text, at=f"2024-03-0{day}")
        with deployment.held():
            for text, day in random.sample(writes, len(writes)):
                shuffled.send(text, at=f"2024-03-0{day}")
            deployment.wakeups.extend(random.sample(deployment.wakeups, 2))
            random.shuffle(deployment.wakeups)
        deployment.drain()
        assert outcome(shuffled) == outcome(orderly) != []

    check()
