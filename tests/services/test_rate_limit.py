"""The limit on each key's requests, and the command line's patience with it."""

import pytest

from recite.domain.errors import Misconfigured, RateLimited
from recite.services.rate_limit import MAX_KEYS, RateLimit
from recite_cli.api import MAX_ATTEMPTS, Api, Refused


@pytest.fixture
def limited(deployment):
    """Makes instances that allow three requests a second, by a clock that moves only when `waits` grows."""
    start = deployment.clock()
    deployment.waits = []
    deployment.clock = lambda: start + int(1000 * sum(deployment.waits))
    return lambda **env: deployment.instance(**{"RECITE_RATE_LIMIT": "3"} | env)


def statuses(client, count, **options):
    return [client.get("/mem/core", **options).status_code for _ in range(count)]


def test_a_key_over_its_limit_is_refused_in_each_apis_shape(limited):
    instance = limited()
    alice = instance.client("alice-key")
    assert statuses(alice, 3) == [200] * 3
    mem, v1 = alice.put("/mem/core/goal", json={"value": "ship"}), alice.get("/v1/access")
    assert [(each.status_code, each.headers["Retry-After"]) for each in (mem, v1)] == [(429, "1")] * 2
    assert "rate limit of 3" in mem.json()["error"]
    assert v1.json()["error"]["code"] == "rate_limited"
    assert statuses(instance.client("bob-key"), 1) == [200]
    assert limited().client("alice-key").get("/mem/core/goal").status_code == 404


def test_the_allowance_returns_steadily_and_does_not_pile_up(deployment, limited):
    alice = limited().client("alice-key")
    statuses(alice, 6)
    deployment.waits.append(0.4)
    assert statuses(alice, 2) == [200, 429]
    deployment.waits.append(3600)
    assert statuses(alice, 4) == [200, 200, 200, 429]


@pytest.mark.parametrize("setting", ["0", None])
def test_zero_or_no_setting_is_no_limit(limited, setting):
    assert set(statuses(limited(RECITE_RATE_LIMIT=setting).client("alice-key"), 8)) == {200}


@pytest.mark.parametrize("setting", ["-1", "fast", "0.5"])
def test_a_bad_setting_is_named(limited, setting):
    with pytest.raises(Misconfigured, match="RECITE_RATE_LIMIT"):
        limited(RECITE_RATE_LIMIT=setting)


def test_open_mode_limits_each_agent(limited):
    anyone = limited(MEM_API_KEYS=None, MARINA_OPEN_API="true").client()
    assert statuses(anyone, 4, headers={"X-Agent-Name": "ann"}) == [200, 200, 200, 429]
    assert statuses(anyone, 1, headers={"X-Agent-Name": "ben"}) == [200]


def test_the_longest_unused_key_is_forgotten_first():
    limit = RateLimit(1, lambda: 0)
    for key in range(MAX_KEYS + 1):
        limit.admit(str(key))
    with pytest.raises(RateLimited):
        limit.admit("1")
    limit.admit("0")


def test_the_command_line_waits_as_told(deployment, limited, monkeypatch):
    monkeypatch.setattr("time.sleep", deployment.waits.append)
    api = Api(limited().client("alice-key"))
    assert len({str(api.call("GET", "/mem/core")) for _ in range(7)}) == 1
    assert [wait for wait in deployment.waits if wait] == [1, 1]


def test_the_command_line_gives_up_in_the_end(limited, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    alice = limited().client("alice-key")
    statuses(alice, 3)
    with pytest.raises(Refused, match=r"rate limit.*429"):
        Api(alice).call("GET", "/mem/core")
    assert waits.count(1) == MAX_ATTEMPTS - 1
