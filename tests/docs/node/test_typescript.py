"""Compiles and runs the TypeScript page as it is written. It needs Node, and the compiler in .tools/node."""

import shutil

import pytest

from tests.docs.integrations import (
    BAD_ENDS,
    ROOT,
    LostReceipt,
    blocks,
    dead_url,
    never_finishing,
    point_at,
    relay,
    served,
    shell,
)

pytestmark = pytest.mark.xdist_group("typescript")

MODULES = ROOT / ".tools" / "node" / "node_modules"


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    assert shutil.which("node"), "These tests need Node 20 or later."
    assert (MODULES / ".bin" / "tsc").exists(), f"TypeScript is not in {MODULES}: see docs/development.md."
    with served(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="module")
def project(memory, tmp_path_factory):
    """The page's files after its command has run, with the first receipt lost on the way."""
    folder = tmp_path_factory.mktemp("typescript")
    (folder / "node_modules").symlink_to(MODULES)
    for name, source in zip(["recite.mts", "example.mts"], blocks("typescript", "ts"), strict=True):
        (folder / name).write_text(source, encoding="utf-8")
    with pytest.MonkeyPatch.context() as monkeypatch, relay(memory, lost := LostReceipt()) as url:
        point_at(monkeypatch, url)
        monkeypatch.setenv("npm_config_offline", "true")
        monkeypatch.setenv("npm_config_update_notifier", "false")
        run = shell(*blocks("typescript", "sh"), cwd=folder)
    assert run.returncode == 0, run.stdout + run.stderr
    return folder, run.stdout, lost.events


@pytest.fixture
def failure(project, memory, monkeypatch):
    """Gives the message that a call of the compiled client is rejected with."""
    point_at(monkeypatch, memory.url + "/")

    def attempt(call):
        attempted = f"try {{ await {call} }} catch (error) {{ console.log(error.message) }}"
        script = f'import {{ call, label, wait }} from "./recite.mjs"; {attempted}'
        run = shell('node --input-type=module --eval "$1"', script, cwd=project[0])
        assert run.returncode == 0, run.stderr
        return run.stdout

    return attempt


def test_the_page_prints_what_it_shows_and_its_retry_stores_nothing_twice(project, memory):
    _, output, events = project
    assert [output] == blocks("typescript", "text")
    assert events == [events[0]] * 2
    assert memory.said("André & support") == [("user", "I live in Oslo.")]


@pytest.mark.parametrize("end", BAD_ENDS)
def test_waiting_says_why_an_event_did_not_succeed(end, memory, failure):
    texts, reason = BAD_ENDS[end]
    message = failure(f'wait("{memory.write(texts)}")')
    assert f"is {end}: " in message and reason in message


def test_a_label_that_a_gateway_could_cut_is_not_sent(failure):
    assert "cannot be a label" in failure('label("a?b")')


def test_waiting_gives_up(memory, failure, monkeypatch):
    with relay(memory, never_finishing) as url:
        point_at(monkeypatch, url)
        assert "not finished" in failure(f'wait("{memory.write(["Hello."])}", 0.1)')


def test_a_refusal_and_an_outage_are_errors(failure, monkeypatch):
    monkeypatch.setenv("RECITE_API_KEY", "wrong")
    message = failure('call("GET", "/v1/access")')
    assert "401" in message and "unauthorized" in message
    with dead_url() as url:
        point_at(monkeypatch, url)
        assert failure('call("GET", "/v1/access", undefined, 1)') == "Recite is unreachable\n"
