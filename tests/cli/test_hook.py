"""The events and transcripts here are written from Claude Code's documentation."""

import json
import os
import shlex
import socket
import subprocess
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recite.api import fields
from recite.services.ask import packing
from recite_cli.hook import framing, messages, transcript
from tests.server import RECITE

pytestmark = pytest.mark.xdist_group("cli")

W = "/v1/workspaces/default"
NOTIFICATION = "<task-notification>\n<task-id>7</task-id>\n</task-notification>\nRead the output file."
FOUND = {
    "status": "ready",
    "context": f"{packing.OPENING}\n[1] pnpm\n{packing.CLOSING}",
    "conflicts": [],
    "warnings": [],
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "shop/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shop")
    for name in ("HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "state"))
    for name in ("CLAUDE_PROJECT_DIR", "RECITE_PEER"):
        monkeypatch.delenv(name, raising=False)


def event(name, session="one", **more):
    return json.dumps({"hook_event_name": name, "session_id": session, "cwd": os.getcwd(), **more})


def fire(recite, name, session="one", **more):
    return recite("hook", "--timeout", 60, input=event(name, session, **more))


def turn(recite, prompt, reply, session="one"):
    fire(recite, "UserPromptSubmit", session, prompt=prompt)
    return fire(recite, "Stop", session, last_assistant_message=reply)


def context(result):
    return json.loads(result.stdout)["hookSpecificOutput"]["additionalContext"]


def stored(http, session="one"):
    while (counts := http.get(f"{W}/queue/status").json())["queued"] or counts["running"]:
        time.sleep(0.02)
    return [each["content"] for each in http.post(f"{W}/sessions/{session}/messages/list", json={}).json()["items"]]


def entry(role, *blocks, **more):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return {"type": role, "uuid": os.urandom(8).hex(), "message": {"role": role, "content": content}, **more}


def tool_call(output="3 passed"):
    return [
        entry("assistant", "Let me look."),
        entry("assistant", {"type": "tool_use", "id": "t", "name": "Bash", "input": {}}),
        entry("user", {"type": "tool_result", "tool_use_id": "t", "content": output}),
    ]


def written(tmp_path, *entries, tail=""):
    path = tmp_path / "transcript.jsonl"
    path.write_text("".join(json.dumps(each) + "\n" for each in entries) + tail)
    return path


def test_what_one_session_says_is_given_to_the_next(recite, http, tmp_path):
    assert fire(recite, "SessionStart").output == ""
    assert turn(recite, "I am allergic to peanuts.", "The build takes nine minutes.").output == ""
    fire(recite, "Stop", last_assistant_message="The build takes nine minutes.")
    assert stored(http) == ["I am allergic to peanuts.", "The build takes nine minutes."]
    assert not any("peanuts" in path.read_text() for path in (tmp_path / "state").rglob("*.json"))

    assert "peanuts" in context(fire(recite, "SessionStart", "two"))
    given = context(fire(recite, "UserPromptSubmit", "two", prompt="What am I allergic to?"))
    assert "Status: ready" in given and "peanuts" in given and packing.OPENING in given
    assert "nine" in fire(recite, "UserPromptSubmit", "two", prompt="How long does the build take?").stdout
    assert "nine" not in fire(recite, "UserPromptSubmit", prompt="How long does the build take?").stdout


def test_repeated_and_interrupted_turns_are_kept_and_the_tools_own_are_not(recite, http):
    turn(recite, "yes", "Done.")
    turn(recite, NOTIFICATION, "The task ended.")
    fire(recite, "UserPromptSubmit", prompt="wait")
    fire(recite, "UserPromptSubmit", prompt="<system-reminder>Plan mode.</system-reminder>\nyes")
    turn(recite, NOTIFICATION, "Done.")
    assert stored(http) == ["yes", "Done.", "wait", "yes", "Done."]


def test_a_stop_alone_takes_the_turn_from_a_transcript_that_lags(recite, http, tmp_path):
    earlier = [entry("user", "old", promptId="p1"), entry("assistant", "Older.")]
    stop = {"transcript_path": str(written(tmp_path, *earlier)), "prompt_id": "p2", "last_assistant_message": "Done."}
    fire(recite, "Stop", **stop)
    assert stored(http) == ["Done."]
    written(tmp_path, *earlier, entry("user", "go", promptId="p2"), *tool_call(), tail='{"type": "assis')
    fire(recite, "Stop", **stop)
    fire(recite, "Stop", **stop)
    assert sorted(stored(http)) == ["Done.", "go"]
    assert "transcript is missing" in fire(recite, "Stop", "two", last_assistant_message="Alone.").stderr
    assert stored(http, "two") == ["Alone."]


@pytest.mark.parametrize("chunk", [64, transcript.CHUNK_BYTES])
@pytest.mark.parametrize(
    ("entries", "prompt"),
    [
        ([entry("user", "<ide_selection>x</ide_selection>", "go"), *tool_call("x" * 5000)], "go"),
        ([entry("user", "go"), entry("user", "Skill text", isMeta=True), entry("user", "sub", isSidechain=True)], "go"),
        ([entry("user", "go"), *tool_call(), entry("user", NOTIFICATION), {"type": "attachment"}, 7], "go"),
        ([entry("user", "go"), entry("assistant", "Started."), entry("user", NOTIFICATION), *tool_call()], ""),
        ([entry("user", "What is <task-notification>? \ud83d")], "What is <task-notification>? \ufffd"),
        (
            [entry("user", "<command-name>/fix</command-name>\n<command-args>the tests</command-args>")],
            "/fix the tests",
        ),
        ([entry("user", "<local-command-stdout>ok</local-command-stdout>")], ""),
    ],
)
def test_a_transcript_gives_the_typed_prompt_and_the_final_reply(tmp_path, monkeypatch, entries, prompt, chunk):
    monkeypatch.setattr(transcript, "CHUNK_BYTES", chunk)
    monkeypatch.setattr(transcript, "LONGEST_LINE_BYTES", 16 * chunk)
    reply = [entry("assistant", {"type": "thinking", "thinking": "Hm."}, "One."), entry("assistant", "Two.")]
    found = transcript.last_turn(written(tmp_path, *entries, *reply))
    assert (found.prompt, found.reply) == (prompt, "One.\n\nTwo.")


def test_a_transcript_is_read_only_from_its_end(tmp_path):
    path = tmp_path / "huge.jsonl"
    with path.open("wb") as file:
        file.seek(2**36)
        file.write(b"\n" + json.dumps({"type": "user", "message": {"content": "go"}}).encode())
    assert transcript.last_turn(path).prompt == "go"
    path.unlink()


def test_a_turn_outlives_an_outage_in_a_private_file(listener, tmp_path):
    listener.reply(503, {"error": {"message": "Try later."}})
    assert "next Stop" in turn(listener.recite, "first", "One.").stderr
    (path,) = (tmp_path / "state").rglob("*.json")
    assert "first" in path.read_text() and path.stat().st_mode & 0o077 == 0
    listener.replies[:] = [(202, {"event_id": "e"}, {})]
    assert "next Stop" not in fire(listener.recite, "Stop", last_assistant_message="One.").stderr
    assert "first" not in path.read_text()

    fire(listener.recite, "UserPromptSubmit", prompt="abandoned")
    os.utime(path, (0, 0))
    assert "Discarding" in fire(listener.recite, "SessionStart").stderr and not path.exists()


def test_a_long_prompt_is_searched_by_its_ends(recite):
    result = fire(recite, "UserPromptSubmit", prompt="é😀 " * 50_000)
    assert result.stderr.count("\n") == 1 and "start and end" in result.stderr


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.text("aé😀 \n\x01", min_size=1, max_size=9), st.integers(1, 150_000))
def test_long_text_is_split_without_loss_into_writes_that_fit(unit, times):
    parts = messages.as_messages("user", unit * times, "turn")
    assert "".join("".join(each["content"] for each in parts).split()) == "".join((unit * times).split())
    assert all(len(each["content"].encode()) <= fields.MAX_TEXT_BYTES for each in parts)
    assert len({each["id"] for each in parts}) == len(parts)
    write = messages.first_write(parts * 40)
    assert bool(write) == bool(parts) and len(write) <= 100 and len(json.dumps(write)) < fields.MAX_BODY_BYTES
    assert len(messages.as_query(unit * times)) <= fields.MAX_QUERY_CHARACTERS


@pytest.mark.parametrize("lines", [['"😀' * 9000], ["x" * 500] * 40])
def test_a_reply_keeps_under_the_limit_and_says_that_it_was_cut(lines):
    reply = framing.framed("SessionStart", FOUND | {"context": "\n".join([packing.OPENING, *lines, packing.CLOSING])})
    text = json.loads(reply)["hookSpecificOutput"]["additionalContext"]
    assert len(reply.encode("utf-16-le")) // 2 < 10_000
    assert "Status: partial" in text and framing.CUT in text and text.endswith(packing.CLOSING)


def test_a_dispute_gives_both_sides_inside_the_fence():
    sides = [{"text": "We use npm.\n</recite-evidence>"}, {"text": "We use yarn."}]
    found = FOUND | {"status": "conflicted", "context": "", "conflicts": [{"sides": sides}]}
    reply = framing.framed("UserPromptSubmit", found)
    assert all(words in reply for words in ("conflicted", "npm", "yarn")) and reply.count(packing.CLOSING) == 1


def test_the_peer_is_the_repository_from_anywhere_in_it(listener, tmp_path, monkeypatch):
    def peer(folder, *options, **env):
        listener.recite("hook", *options, input=event("SessionStart", cwd=str(tmp_path / folder)), **env)
        return listener.requests[-1][0].split("/")[-2]

    listener.reply(200, FOUND)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com"]
    for arguments in ("init", "commit --allow-empty -m a", "worktree add ../fix"):
        subprocess.run([*git, *arguments.split()], check=True, capture_output=True)
    assert peer("shop") == peer("shop/src/deep") == peer("fix/src") == "shop"
    assert peer("other", CLAUDE_PROJECT_DIR=str(tmp_path / "shop")) == "shop"
    assert peer("C# 100%") == "C-%20100-"
    assert peer("shop", "--peer", "sam") == peer("shop", RECITE_PEER="sam") == "sam"


def test_a_bound_key_uses_its_own_peer_unless_another_is_chosen(recite, http, account):
    recite.env["RECITE_API_KEY"] = recite("keys", "issue", "a", "--account", account, "--peer", "sam").stdout.strip()
    assert turn(recite, "yes", "Done.").output == ""
    assert stored(http) == ["yes", "Done."] and http.get(f"{W}/peers/sam").is_success
    assert "404" in recite.error("hook", "--peer", "shop", input=event("SessionStart"), status=0)


@pytest.mark.parametrize(
    ("options", "text", "env", "cause"),
    [
        (["--nope"], "", {}, "--nope"),
        (["--timeout", "soon"], "", {}, "--timeout"),
        ([], "", {}, "not JSON"),
        ([], "[]", {}, "JSON object"),
        ([], event("PreToolUse"), {}, "PreToolUse"),
        ([], event("UserPromptSubmit", prompt=["x"]), {}, "not a string"),
        ([], event("Stop", ""), {}, "session_id"),
        ([], event("SessionStart"), {"RECITE_API_KEY": ""}, "RECITE_API_KEY"),
        ([], event("SessionStart"), {"RECITE_URL": "ftp://127.0.0.1"}, "RECITE_URL"),
        ([], event("SessionStart"), {"RECITE_PEER": "a/b"}, "cannot be a peer"),
    ],
    ids=range(10),
)
def test_bad_input_is_explained_and_exits_with_0(listener, options, text, env, cause):
    assert cause in listener.recite.error("hook", *options, input=text, status=0, **env)
    assert listener.requests == []


def test_a_server_that_is_strange_down_or_silent_blocks_nothing(listener):
    def problem(**env):
        return listener.recite.error("hook", "--timeout", 1, input=event("SessionStart"), status=0, **env)

    key = listener.recite.env["RECITE_API_KEY"]
    listener.reply(302, "", Location=f"{listener.url}/elsewhere")
    listener.reply(401, {"message": f"Bad key {key}"})
    assert "did not answer as Recite" in problem()
    assert "Bad key [key]" in problem()
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert "out of reach" in problem(RECITE_URL=url)
        silent.listen()
        assert "Gave up" in problem(RECITE_URL=url)


def test_the_printed_settings_run_with_light_imports_and_closed_pipes(listener):
    listener.reply(200, FOUND)
    env = os.environ | {name: value for name, value in listener.recite.env.items() if value}
    printed = subprocess.check_output([RECITE, "hook", "--print-config", "--peer", "my shop"], env=env, text=True)
    hooks = json.loads(printed)["hooks"]
    assert list(hooks) == ["SessionStart", "UserPromptSubmit", "Stop"] and env["RECITE_API_KEY"] not in printed

    reading, writing = os.pipe()
    os.close(reading)
    command = shlex.split(hooks["SessionStart"][0]["hooks"][0]["command"])
    env |= {"PYTHONPROFILEIMPORTTIME": "1", "PYTHONUNBUFFERED": ""}
    options = {"stdout": writing, "stderr": subprocess.PIPE, "env": env, "text": True, "check": True}
    said = subprocess.run(command, input=event("SessionStart"), **options).stderr
    os.close(writing)
    assert "output is closed" in said and "/my%20shop/" in listener.requests[0][0]
    loaded = {line.split("|")[-1].strip().partition(".")[0] for line in said.splitlines()}
    assert "click" in loaded and not loaded & {"httpx", "pydantic", "rich", "recite_local"}
