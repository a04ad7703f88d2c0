import io
import json
import random
import tracemalloc
import zipfile
from collections import Counter
from contextlib import closing

import pytest

from recite.api.fields import MAX_TEXT_BYTES
from recite.api.v1.messages import NewMessages
from recite_cli.histories import streaming
from recite_cli.histories.branches import ATTACHMENTS, HIDDEN, THINKING, TOOLS
from recite_cli.histories.files import OTHER_FILES
from recite_cli.histories.reading import threads
from recite_cli.histories.spool import Spool
from recite_cli.histories.turns import pieces
from recite_cli.transfer.checking import BadInput
from tests.histories import DAY, MARCH_2023, chatgpt, claude, said, save

T = MARCH_2023
ONE = chatgpt("one", said("user", "Grüße 🙂", at=T))


def writes(path, notices=None):
    notices = Counter() if notices is None else notices
    with closing(Spool("sam")) as spool:
        for thread in threads(path, notices):
            spool.add(thread, notices)
        made = list(spool.writes())
    for each in made:
        NewMessages(peer_id=each.peer, messages=each.messages, **each.fields)
    return made


def field(made, name="content"):
    return [message.get(name) for write in made for message in write.messages]


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(*entries):
        read.notices = Counter()
        return writes(save(tmp_path / "any-name", entries), read.notices)

    return read


def test_only_what_was_said_aloud_is_kept_of_chatgpt(read):
    spoken = [{"content_type": "audio_transcription", "text": "Spoken."}, {"content_type": "audio_asset_pointer"}]
    cited = (
        'See \ue200entity\ue202["city","Porto","in Portugal"]\ue201 \ue200cite\ue202turn0search1\ue201. '
        "\ue203It rains\ue204【3†source】. 【重要】"
    )
    made = read(
        chatgpt(
            "c",
            said("system", "You are a model."),
            said("user", "Context", metadata={"is_visually_hidden_from_conversation": True}),
            said("user", {"content_type": "image_asset_pointer"}, "A photo.", kind="multimodal_text", at=T),
            said("assistant", "Hmm.", kind="thoughts"),
            said("assistant", "Likes photos", recipient="bio"),
            said("tool", "Saved."),
            said("assistant", cited, at=T + 1),
            said("user", *spoken, kind="multimodal_text", at=T + 2),
        )
    )
    assert field(made) == ["A photo.", "See Porto. It rains. 【重要】", "Spoken."]
    assert field(made, "role") == ["user", "assistant", "user"]
    assert read.notices == {HIDDEN: 2, THINKING: 1, TOOLS: 2, ATTACHMENTS: 2}


@pytest.mark.parametrize(
    ("current", "parents", "kept"),
    [
        ("n3", {}, "abc"),
        (None, {}, "ax"),
        ("gone", {}, "ax"),
        ("n3", {"n1": "n3"}, "abc"),
        ("n3", {"n3": "n3"}, "c"),
        ("n3", {"n2": "gone"}, "abc"),
        ("n3", {"n1": "gone"}, "abc"),
    ],
)
def test_the_kept_branch_is_followed_through_damage(read, current, parents, kept):
    entry = chatgpt("c", *(said("user", text, at=T + place) for place, text in enumerate("abcx")), current_node=current)
    for key, parent in ({"n4": "n1"} | parents).items():
        entry["mapping"][key]["parent"] = parent
    entry["mapping"] = dict(reversed(entry["mapping"].items()))
    assert "".join(field(read(entry))) == kept


def test_dates_that_are_missing_or_out_of_order_keep_the_order(read):
    dates = [None, T + 5.25, T + 4, 0, 9e10, (T + 9) * 1000]
    made = read(chatgpt("c", *(said("user", "a", at=at) for at in dates), create_time=T))
    seconds = ["00", *["05.250000"] * 4, "09"]
    assert field(made, "created_at") == [f"2023-03-01T12:00:{each}+00:00" for each in seconds]
    assert field(read(chatgpt("c", said("user", "a"))), "created_at") == [None]


def test_claude_keeps_text_blocks_of_the_last_branch(read):
    blocks = [{"type": "thinking", "thinking": "Hmm."}, {"type": "tool_use"}, {"type": "text", "text": "Second."}]
    made = read(
        claude(
            "c",
            {"text": "Old style.", "attachments": [{"extracted_content": "A file."}]},
            {"text": "First.", "parent_message_uuid": "m0"},
            {"sender": "assistant", "text": "Hmm. Second.", "content": blocks, "parent_message_uuid": "m0"},
            {"sender": "human", "content": [{"type": "voice_note", "text": "Spoken."}], "parent_message_uuid": "m2"},
        )
    )
    assert field(made) == ["Old style.", "Second.", "Spoken."]
    assert field(made, "created_at")[1] == "2024-05-06T07:02:00+00:00"
    assert [read.notices[each] for each in (THINKING, TOOLS, ATTACHMENTS)] == [1, 1, 1]


def test_claude_messages_of_other_shapes(read):
    first = {"sender": "human", "parent_message_uuid": None}
    made = read(
        claude(
            "edited",
            first | {"text": "Before the edit."},
            {"text": "A reply to that.", "parent_message_uuid": "m0"},
            first | {"text": "a", "content": [{"type": "text", "text": ""}]},
            {"content": "b", "parent_message_uuid": "m2"},
        ),
        claude("no parents", *(first | {"text": text, "created_at": "2025-01-01"} for text in "cd")),
    )
    assert field(made) == [*"abcd"]


def test_mem0_users_are_peers_that_never_merge(tmp_path):
    memories = [
        {"id": "1", "memory": "A", "user_id": "a/b", "created_at": "2024-07-20T01:30:36-07:00", "updated_at": None},
        {"id": "2", "memory": "B", "user_id": "a?b", "metadata": {"weight": 0.5}},
        {"id": "3", "memory": "C", "agent_id": "bot", "metadata": {"big": "x" * 9000}},
        {"id": "4", "memory": "D", "userId": 7, "createdAt": "2024-01-01", "updatedAt": "2024-02-01"},
        {"id": "5", "memory": "E"},
        {"id": "6", "memory": "F", "expiration_date": "2020-01-01"},
        {"id": "7", "memory": None},
    ]
    (file := tmp_path / "all.json").write_text(json.dumps({"next": "page=2", "results": memories}, indent=2))
    notices = Counter()
    made = {each.messages[0]["content"]: each for each in writes(file, notices)}
    assert len({made[each].peer for each in "AB"}) == 2
    assert [made[each].peer for each in "CDE"] == ["bot", "7", "sam"] and len(made) == 5
    assert field([made["A"], made["D"]], "created_at") == ["2024-07-20T01:30:36-07:00", "2024-02-01T00:00:00+00:00"]
    assert made["B"].fields == {"infer": False, "agent_id": None, "metadata": {"weight": 0.5, "imported_from": "mem0"}}
    assert all(word in " ".join(notices) for word in ("expired", "without text", "metadata", "later pages", "a/b"))


def test_turns_go_oldest_first_across_conversations(read):
    resumed = chatgpt("resumed", said("user", "a", at=T), said("user", "c", at=T + 2 * DAY))
    assert field(read(claude("last", {"text": "d"}), chatgpt("between", said("user", "b", at=T + DAY)), resumed)) == [
        *"abcd"
    ]


def test_what_is_over_a_limit_is_split(read):
    texts = ["語" * 50_000, "Some words. " * 20_000, *map(str, range(250))]
    made = read(chatgpt("/" * 300, *(said("user", text, at=T) for text in texts)))
    assert "".join(field(made)) == "".join(texts)
    assert len(set(field(made, "id"))) == 255 and field(made)[2].endswith("words. ")
    assert list(pieces("a" * MAX_TEXT_BYTES)) == ["a" * MAX_TEXT_BYTES]


def test_every_wrapping_reads_the_same(tmp_path):
    text = json.dumps([ONE], ensure_ascii=False)
    clean, file = writes(save(tmp_path / "clean", [ONE])), tmp_path / "saved"
    export = zipped({"a/part-000.json": text, "user.json": "{}", "chat.html": "<p>", "upload.json": "{not json"})
    for data in (
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        json.dumps(ONE, indent=1).encode(),
        json.dumps({"conversations": [None, ONE, ONE]}).encode(),
        zipped({"inner.zip": export}),
        export,
    ):
        file.write_bytes(data)
        assert writes(file) == clean
    zipfile.ZipFile(file).extractall(tmp_path / "folder")
    assert writes(tmp_path / "folder", notices := Counter()) == clean
    assert notices[OTHER_FILES] == 2 and any("upload.json" in each for each in notices)


def test_damaged_and_unknown_files_name_the_cause(tmp_path):
    text = json.dumps([ONE, ONE], ensure_ascii=False)
    export = zipped({"conversations.json": text})
    for data, cause in [
        (text[:-30].encode(), "cut short. The fault follows entry 1"),
        (text.encode("cp1252", "replace"), "not valid UTF-8"),
        (b"[{'id': '1', 'memory': 'Printed by Python'}]", "not valid JSON"),
        (b"[" * 100_000, "cut short"),
        (b'[{"role": "user"}]', "holds no conversation"),
        (export[:-30], "zip is damaged"),
        (export[:60] + bytes(20) + export[80:], "zip is damaged"),
        (zipped({"photo.png": "x"}), "holds no conversation"),
        (zipped({"conversations-000.json": text, "conversations-001.json": text[:9]}), "001.json: Its JSON stops"),
    ]:
        (tmp_path / "file").write_bytes(data)
        with pytest.raises(BadInput, match=cause):
            writes(tmp_path / "file")


def test_escapes_read_the_same_wherever_a_chunk_ends(monkeypatch):
    chance = random.Random(1)
    for size in range(1, 60):
        monkeypatch.setattr(streaming, "CHUNK", size)
        parts = ["🙂", "\ud83d.", ".\ude00", "\\", "\\ud83d", "é", "some plain words"]
        texts = ["".join(chance.choices(parts, k=30)) for _ in range(3)]
        whole = [each.replace("\ud83d", "\ufffd").replace("\ude00", "\ufffd") for each in texts]
        assert list(streaming.entries(io.BytesIO(json.dumps(texts).encode()))) == whole


def test_no_value_of_the_wrong_type_stops_the_reading(read):
    memory = {
        "id": "1",
        "memory": "A",
        "user_id": "u",
        "run_id": "r",
        "actor_id": "a",
        "created_at": "",
        "metadata": {},
    }
    blocks = {"text": "a", "content": [{"type": "text", "text": "a"}], "parent_message_uuid": "x", "files": []}

    def spoiled(value):
        yield from (None, True, -1.5, 10**30, " ", "\n/", [], [[]], {}, {"text": {}})
        if isinstance(value, dict):
            yield from (value | {key: each} for key in value for each in spoiled(value[key]))
        elif isinstance(value, list) and value:
            yield from ([each] for each in spoiled(value[0]))

    for entry in (ONE, claude("c", blocks), memory):
        for each in spoiled(entry):
            assert "last" in field(read(each, chatgpt("other", said("user", "last"))))


def test_memory_does_not_grow_with_the_file(tmp_path):
    def peak(count):
        entry = chatgpt("c", said("tool", "x" * 100_000), said("user", "y" * 20_000))
        file = save(tmp_path / "file", (entry | {"conversation_id": str(each)} for each in range(count)))
        tracemalloc.start()
        try:
            with closing(Spool("sam")) as spool:
                for thread in threads(file, Counter()):
                    spool.add(thread, Counter())
                assert len(spool) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(150) < 1.5 * peak(15)
