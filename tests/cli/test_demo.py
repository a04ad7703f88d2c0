import shlex

import pytest

from recite_cli.api import Api

pytestmark = pytest.mark.xdist_group("cli")


def test_the_demo_shows_each_case_and_a_second_run_adds_nothing(recite, server):
    shown = recite("demo").stdout
    stored = recite("export").stdout.splitlines()[1:]
    replies = recite.json("demo")
    assert recite("export").stdout.splitlines()[1:] == stored

    assert [note["explain"]["spread"] > 0 for note in replies["recall"]["results"]] == [False, True, True]
    assert replies["core"]["version"] == 2 and replies["core_history"]["count"] == 1
    assert replies["pool_recall"]["results"][0]["pool_id"] == replies["pool"]["id"]
    assert "Coimbra" in replies["now"]["context"] and "Braga" in replies["earlier"]["context"]
    statuses = [replies[case]["status"] for case in ("now", "earlier", "dispute", "abstention", "quarantine")]
    assert statuses == ["ready", "ready", "conflicted", "insufficient_evidence", "quarantined"]
    assert [line.split()[1].strip(".") for line in shown.splitlines() if line.startswith("Status:")] == statuses
    assert shown.endswith(f"{server.url}/console\n")

    suggested = [each for line in shown.splitlines() if line.startswith("  recite") for each in line.split("&&")]
    assert len(suggested) == 5
    for command in suggested:
        assert recite(*shlex.split(command)[1:]).stdout


def test_the_demo_keeps_what_was_changed_since_and_shows_it(recite, http):
    recite("claims", "approve", recite.json("demo")["dispute"]["conflicts"][0]["claim_ids"][0])
    http.put("/mem/core/demo/goal", json={"value": "Retire"}).raise_for_status()
    shown = recite("demo").stdout
    assert "conflicted" not in shown and "demo/goal = Retire" in shown

    erasure = http.delete("/v1/workspaces/default/peers/demo-ines").raise_for_status().json()
    assert Api(http).wait_for_event(erasure["event_id"])["status"] == "succeeded"
    assert "conflicted" in recite("demo").stdout
