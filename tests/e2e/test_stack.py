import json
import re

from tests.e2e.built import FUNCTIONS
from tests.e2e.scenario import ANSWER, WORKSPACE, expect_cited_answer, say, store_and_recall


def test_a_note_is_stored_in_the_table_and_recalled_by_meaning(stack):
    with stack.http() as http:
        store_and_recall(http)
    assert ANSWER in str(stack.client("dynamodb").scan(TableName=stack.ids["Table"])["Items"])


def test_a_deployment_hands_over_a_working_key_once(stack):
    (key,) = re.findall(r"export RECITE_API_KEY=(\S+)", stack.greeting)
    assert stack.url in stack.greeting and stack.admin_secret not in stack.greeting
    assert "RECITE_API_KEY" not in stack.hand_over()
    with stack.http(None) as http:
        http.headers["Authorization"] = f"Bearer {key}"
        assert http.put("/mem/core/first", json={"value": "it works"}).is_success
        assert http.get(f"{WORKSPACE}/queue/status").status_code == 200


def test_recite_check_passes(stack):
    assert stack.check() == 0


def test_only_keys_from_the_secret_are_accepted(stack):
    with stack.http("other") as http:
        assert http.get("/mem/core").status_code == 200
        assert http.get("/mem/core", headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_core_memory_is_written_and_read_without_the_search_layer(stack):
    with stack.http("other") as http:
        written = http.put("/mem/core/goal", json={"value": "ship it"})
        assert written.is_success, written.text
        assert "ship it" in http.get("/mem/core/goal").text


def test_pools_are_reached(stack):
    with stack.http("other") as http:
        created = http.post("/mem/pools", json={"name": "team"})
        assert created.is_success, created.text
        assert "team" in http.get("/mem/pools").text


def test_the_default_route_serves_the_openapi_document(stack):
    with stack.http(None) as http:
        assert "/mem/notes" in http.get("/openapi.json").json()["paths"]


def test_an_issued_key_takes_a_message_through_the_queue_and_the_worker_to_a_cited_answer(stack):
    with stack.http(None) as http:
        http.headers["Authorization"] = f"Bearer {stack.admin_secret}"
        assert http.get(f"{WORKSPACE}/queue/status").json()["error"]["code"] == "wrong_credential_class"
        wanted = {"account": "acme", "agent": "app", "scopes": ["memory.read", "memory.write"]}
        issued = http.post("/admin/keys", json=wanted)
        assert issued.status_code == 201, issued.text
        http.headers["Authorization"] = f"Bearer {issued.json()['secret']}"
        expect_cited_answer(http, say(http))
        assert http.get(f"{WORKSPACE}/peers/ada").json()["id"] == "ada"
        assert "Oslo" in http.post(f"{WORKSPACE}/claims/list", json={"peer_id": "ada"}).text


def test_the_sweep_runs_without_the_search_layer(stack):
    reply = stack.client("lambda").invoke(FunctionName=stack.ids["SweepFunction"], Payload=b"{}")
    assert json.load(reply["Payload"]) == {"woken": 0}


def test_no_function_has_a_secret_in_its_environment(stack):
    for function in FUNCTIONS:
        environment = stack.client("lambda").get_function_configuration(FunctionName=stack.ids[function])["Environment"]
        values = environment["Variables"].values()
        assert not any(secret in value for secret in (stack.admin_secret, stack.keys["other"]) for value in values)
