"""Retries, errors and the key. Each test runs on both clients."""

import asyncio
import json
import pickle
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import pytest
from httpx import Response

import recite_client as errors
from recite_client import AsyncRecite, Recite
from tests.client.conftest import Script

KEY = "example-key-0123456789abcdef"
URL = "http://localhost"
RECEIPT = {"event_id": "e", "results": [], "authority": "", "eligibility": "", "message_ids": [], "warnings": []}
ANSWER = {"status": "ready"}


@pytest.fixture(params=["blocking", "asyncio"])
def run(request, pauses):
    def run(script, act, **options):
        if request.param == "blocking":
            return act(Recite(URL, KEY, http=httpx.Client(transport=script), **options))
        return asyncio.run(act(AsyncRecite(URL, KEY, http=httpx.AsyncClient(transport=script), **options)))

    return run


def record(recite):
    return recite.record("ada", "Hello")


def ask(recite):
    return recite.context("ada", "Hello")


def refusal(status, **headers):
    return Response(
        status, json={"error": "No."}, headers={name.replace("_", "-"): each for name, each in headers.items()}
    )


def test_a_write_is_repeated_byte_for_byte_and_the_next_has_another_key(run, pauses):
    script = Script(httpx.ReadTimeout(""), Response(502, text="<html>"), Response(202, json=RECEIPT))
    assert run(script, record).event_id == "e"
    run(script, record)
    first, second, third, other = (each.content for each in script.requests)
    assert first == second == third and json.loads(first)["idempotency_key"] != json.loads(other)["idempotency_key"]
    assert 0.25 <= pauses[0] <= 0.5 <= pauses[1] <= 1


UNSAFE = [
    lambda recite: recite.notes.add("x"),
    lambda recite: recite.notes.recall("x"),
    lambda recite: recite.core.set("k", "v"),
    lambda recite: recite.keys.rotate("k"),
    lambda recite: recite.peers.erase("ada"),
    lambda recite: recite.request("POST", "/new"),
]
SAFE = [
    record,
    ask,
    lambda recite: recite.notes.recall("x", touch=False),
    lambda recite: recite.pools.add_note("p", "x"),
]


@pytest.mark.parametrize(
    ("outcome", "error", "safe", "unsafe"),
    [
        (refusal(503), errors.ServerError, 3, 1),
        (httpx.ReadError("reset"), errors.Unreachable, 3, 1),
        (httpx.ConnectError("refused"), errors.Unreachable, 3, 3),
        (refusal(429), errors.RateLimited, 3, 3),
        (refusal(429, retry_after="3600"), errors.RateLimited, 1, 1),
        (refusal(400), errors.Invalid, 1, 1),
        (refusal(401), errors.Unauthorized, 1, 1),
        (refusal(403), errors.Forbidden, 1, 1),
        (refusal(404), errors.NotFound, 1, 1),
        (refusal(409), errors.Conflict, 1, 1),
        (refusal(412), errors.Stale, 1, 1),
        (refusal(413), errors.TooLarge, 1, 1),
        (Response(404, text="<html>"), errors.NotRecite, 1, 1),
        (Response(200, text="<html>"), errors.NotRecite, 1, 1),
        (Response(307, headers={"Location": "/elsewhere"}), errors.NotRecite, 1, 1),
    ],
)
def test_only_what_is_safe_is_sent_again(run, outcome, error, safe, unsafe):
    for act in SAFE + UNSAFE:
        script = Script(outcome)
        with pytest.raises(error):
            run(script, act)
        assert len(script.requests) == (safe if act in SAFE else unsafe)


def test_retry_after_is_kept_to_in_seconds_or_as_a_date(run, pauses):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=50), usegmt=True)
    waits = [refusal(429, retry_after="7"), refusal(503, retry_after=later), refusal(429, retry_after="soon")]
    run(Script(*waits, Response(200, json=ANSWER)), ask, retries=3)
    assert pauses[0] == 7 and 20 < pauses[1] <= 50 and 1 <= pauses[2] <= 2


@pytest.mark.parametrize(
    "outcome",
    [
        Response(401, json={"error": {"message": KEY, "issues": [{"path": "key", "message": KEY}]}}),
        Response(200, json={"blocks": KEY}),
        Response(302, headers={"Location": f"/login/{KEY}"}),
        httpx.RemoteProtocolError(f"illegal status line: Bearer {KEY}"),
    ],
)
def test_no_error_shows_the_key_even_if_it_is_echoed(run, outcome):
    with pytest.raises(errors.ReciteError) as caught:
        run(Script(outcome), ask)
    error = caught.value
    assert KEY not in "".join([repr(error), repr(vars(error)), *traceback.format_exception(error)])
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_the_environment_is_read_as_pasted_and_no_repr_shows_the_key(monkeypatch):
    monkeypatch.setenv("RECITE_URL", " localhost:1/console/\n")
    monkeypatch.setenv("RECITE_API_KEY", f"'Bearer {KEY}'")
    script = Script(Response(200, json=ANSWER))
    recite = Recite(http=httpx.Client(transport=script))
    ask(recite)
    assert script.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert repr(recite) == "Recite(url='http://localhost:1')" and KEY not in repr(recite._driver.exchange)
    with pytest.raises(errors.Misconfigured, match="url holds your key"):
        Recite(KEY)
    monkeypatch.delenv("RECITE_API_KEY")
    with pytest.raises(errors.Misconfigured, match="RECITE_API_KEY"):
        AsyncRecite()


def test_a_newer_servers_fields_and_values_are_kept(run):
    sent = {"status": "novel", "context": "words", "mood": "calm"}
    context = run(Script(Response(200, json=sent)), ask)
    assert (context.mood, context.to_dict()) == ("calm", sent) and "no sure answer" in context.prompt


def test_an_older_servers_reply_passes_only_on_request(run):
    script = Script(Response(202, json={"event_id": "e"}))
    assert run(script, record, strict=False).event_id == "e"
    with pytest.raises(errors.NotRecite):
        run(script, record)


@pytest.mark.parametrize(
    "act",
    [
        *(
            lambda recite, label=label: recite.peers.erase(label)
            for label in ("", "..", "a/b", "a?b", "%2F", "\n", None)
        ),
        lambda recite: recite.core.delete(""),
        lambda recite: recite.core.set("k", "v", if_match="a\r\nb"),
        lambda recite: recite.record("ada", None),
        lambda recite: recite.record("ada", "Hello", metadata={"a": float("nan")}),
        lambda recite: recite.record("ada", "Hello", metadata={"a": object()}),
    ],
)
def test_what_cannot_be_sent_as_meant_is_not_sent(run, act):
    script = Script(refusal(500))
    with pytest.raises(errors.InvalidArgument):
        run(script, act)
    assert script.requests == []


def test_a_misspelt_option_is_not_ignored(run):
    with pytest.raises(TypeError, match="importanse"):
        run(Script(refusal(500)), lambda recite: recite.notes.add("x", importanse=9))
