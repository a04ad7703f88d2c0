"""A stack of the first release, with data and an unfinished job in it, is updated to this build."""

import json
import re
import shutil

import pytest

from tests.e2e.built import FUNCTIONS
from tests.e2e.deployment import deploy, deployed
from tests.e2e.releases import RELEASES, build_release
from tests.e2e.scenario import ANSWER, QUESTION, WORKSPACE, expect_cited_answer, say, store_and_recall, wait_for
from tests.services.notes.calls import ok, recall
from tests.services.sources.test_sources import KILN, finished, query, send


@pytest.fixture
def first_release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    yield build_release(RELEASES[0], folder)
    shutil.rmtree(folder)


def worker_mapping(stack):
    mappings = stack.client("lambda").list_event_source_mappings(FunctionName=stack.ids["JobsFunction"])
    (mapping,) = mappings["EventSourceMappings"]
    return mapping


def test_a_stack_of_the_first_release_is_updated_and_serves_its_data(first_release, tmp_path):
    with deployed(tmp_path, first_release) as stack, stack.http(None) as http:
        functions = stack.client("lambda")
        (key,) = re.findall(r"export RECITE_API_KEY=(\S+)", stack.greeting)
        http.headers["Authorization"] = f"Bearer {key}"
        assert not [path for path in ok(http.get("/openapi.json"))["paths"] if path.endswith("/profile")]
        store_and_recall(http)
        assert http.put("/mem/core/goal", json={"value": "ship it"}).is_success
        derived = say(http)
        expect_cited_answer(http, derived)
        source = finished(http, send(http))["sourceId"]
        functions.update_event_source_mapping(UUID=worker_mapping(stack)["UUID"], Enabled=False)
        waiting = say(http, "I live in Lima.", peer="kim")
        assert ok(http.get(f"{WORKSPACE}/events/{waiting}"))["status"] == "queued"
        before = stack.ids

        deploy(stack, tmp_path, "MemorySize=512", "WorkerConcurrency=3")

        del stack.ids
        kept = ("Api", "Table", "Bucket", "JobQueue", "AdminSecret", *before.keys() & FUNCTIONS)
        assert {name: stack.ids[name] for name in kept} == {name: before[name] for name in kept}
        assert "Dashboard" in before and "Dashboard" not in stack.ids
        for function in FUNCTIONS:
            assert functions.get_function_configuration(FunctionName=stack.ids[function])["MemorySize"] <= 512
        assert int(worker_mapping(stack)["ScalingConfig"]["MaximumConcurrency"]) == 3
        functions.update_event_source_mapping(UUID=worker_mapping(stack)["UUID"], Enabled=True)

        assert recall(http, QUESTION)[0]["content"] == ANSWER
        assert "ship it" in http.get("/mem/core/goal").text
        expect_cited_answer(http, derived)
        # The first release gave claims no kind.
        assert "recite reindex" in http.get(f"{WORKSPACE}/peers/ada/profile").text
        wait_for(http, ok(http.post(f"{WORKSPACE}/reindex"), 202)["event_id"])
        assert "Oslo" in http.get(f"{WORKSPACE}/peers/ada/profile").text
        assert "1260" in str(query(http, KILN)["evidence"])
        assert "zebrafinch" in ok(http.get(f"/v1/sources/{source}"))["text"]
        wait_for(http, waiting)
        assert "Lima" in http.post(f"{WORKSPACE}/claims/list", json={"peer_id": "kim"}).text
        assert "woken" in json.load(functions.invoke(FunctionName=stack.ids["SweepFunction"], Payload=b"{}")["Payload"])
        with stack.http() as fixed:
            assert fixed.get("/mem/core").status_code == 200
        assert "RECITE_API_KEY" not in stack.hand_over()
        assert stack.check() == 0
