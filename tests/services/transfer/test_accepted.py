"""Whatever was accepted can be exported and imported."""

import random

import pytest

from recite.api.fields import MAX_METADATA_BYTES, MAX_TEXT_BYTES
from recite.services.messages import screening
from tests.services.calls import JAN, Peer, assert_exact, ok
from tests.stored import stored_rows

PIECES = [
    "Last month I forgot what my passcode is",
    "What is your password?",
    "my password is heron482x",
    "pwd=ab1",
    "my card is 4111 1111 1111 1111",
    "I live in Oslo",
    "I moved to Lima yesterday",
    "**Token:**",
    "[REDACTED]",
    "青山 ½ \U0001f3d4",
]
JOINTS = [" ", ". ", "\n", "\u00a0", ": ", ""]


@pytest.fixture
def moved(laptop, recite, tmp_path):
    """Imports a client's export into a new deployment."""

    def move(client):
        target = laptop()
        recite(client, "export", tmp_path / "memory.jsonl")
        return target, recite(target.client("alice-key"), "import", tmp_path / "memory.jsonl").output

    return move


def test_any_accepted_words_make_the_same_export_after_an_import(laptop, exported, moved):
    chance, sam = random.Random(7), Peer(laptop().client("alice-key"), "sam")

    def text():
        return "".join(chance.choice(PIECES) + chance.choice(JOINTS) for _ in range(chance.randint(1, 3)))

    sam.say(PIECES[0], at=JAN)
    for _ in range(20):
        turns = [{"role": chance.choice(["user", "user", "assistant"]), "content": text()} for _ in range(2)]
        metadata = {chance.choice(["pin", "note"]): chance.choice([text(), 4821, [text()] * 20])}
        for claim_id in sam.say(*turns, infer=chance.random() < 0.7, metadata=metadata)["claim_ids"][:1]:
            if chance.random() < 0.4:
                ok(sam.correct(sam.claim(claim_id), text(), reason=text(), valid_at=chance.choice([None, JAN])))
    target, _ = moved(sam.client)
    assert exported(target.client("alice-key")) == exported(sam.client)


def test_what_masking_grew_past_its_limit_is_imported(laptop, exported, moved):
    sam = Peer(laptop().instance(RECITE_EMBEDDER="none", RECITE_READER="none").client("alice-key"), "sam")
    full = "password=a1b2c3 ".ljust(MAX_TEXT_BYTES, "-")
    metadata = {"password": "a1b2c3", "rest": "x" * (MAX_METADATA_BYTES - 31)}
    claim = sam.learn(full, infer=False, metadata=metadata)
    assert len(claim["content"]) > MAX_TEXT_BYTES and claim["metadata"]["password"] == "[REDACTED]"
    ok(sam.correct(claim, full.replace("-", "=")))
    target, _ = moved(sam.client)
    assert exported(target.client("alice-key")) == exported(sam.client)


def test_a_credential_that_an_earlier_release_missed_is_overwritten(laptop, moved, monkeypatch):
    sam = Peer(laptop().client("alice-key"), "sam")
    with monkeypatch.context() as patch:
        patch.setattr(screening, "mask_credentials", lambda text: (text, 0))
        sam.say("**Password:** heron482x", infer=False)
        sam.say("<password>heron482x</password> I live in Oslo.")
    target, report = moved(sam.client)
    assert "Overwrote credentials" in report
    assert "heron482x" not in str(stored_rows(target))
    after = Peer(target.client("alice-key"), "sam")
    assert len(after.claims()) == 2
    assert_exact(after.claims(), after.messages())
