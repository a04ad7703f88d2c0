"""The rules that template.yaml keeps, whichever functions it gains."""

import json
import re

import pytest

from benchmarks.cost.idle import standing
from benchmarks.cost.prices import dollars
from recite_local.template import load
from recite_tooling.account_limits import LEAST_MEGABYTES
from recite_tooling.layer_spec import load_spec

TEMPLATE = load()
FUNCTIONS = TEMPLATE.properties("AWS::Serverless::Function")
WRITE_BLOBS = {"JobsFunction", "SourcesFunction", "TransferFunction"}


def statements(node):
    """Every IAM statement under `node`, whatever its condition, with references to policies and roles followed."""
    if isinstance(node, list):
        return [statement for each in node for statement in statements(each)]
    if not isinstance(node, dict):
        return []
    if "Effect" in node:
        return [node]
    target = TEMPLATE.resources.get(node.get("Ref") or node.get("Fn::GetAtt", [None])[0], {})
    return statements(target if target.get("Type", "").startswith("AWS::IAM::") else list(node.values()))


def actions(found):
    return {
        name for each in found for name in ([each["Action"]] if isinstance(each["Action"], str) else each["Action"])
    }


def allowed(action):
    return {name for name, function in FUNCTIONS.items() if action in actions(statements(function))}


def test_no_action_is_a_wildcard_and_only_tracing_names_every_resource():
    found = statements(TEMPLATE.resources)
    assert all(re.fullmatch(r"[a-z0-9]+:[A-Za-z]+", action) for action in actions(found))
    assert "dynamodb:Scan" not in actions(found)
    assert {name.split(":")[0] for name in actions(each for each in found if each.get("Resource") == "*")} == {"xray"}


def test_each_function_has_its_own_role_made_of_this_templates_policies():
    roles = [str(function["Role"]) for function in FUNCTIONS.values() if "Role" in function]
    assert len(roles) == len(set(roles))
    policies = [policy for function in FUNCTIONS.values() for policy in function.get("Policies", ())]
    policies += [each for role in TEMPLATE.properties("AWS::IAM::Role").values() for each in role["ManagedPolicyArns"]]
    assert all(statements(policy) for policy in policies)


def test_blobs_models_and_the_queue_are_only_for_functions_that_use_them():
    searching = {name for name, function in FUNCTIONS.items() if {"Ref": "SearchLayer"} in function["Layers"]}
    assert allowed("s3:GetObject") == allowed("bedrock:InvokeModel") == searching <= allowed("sqs:SendMessage")
    assert allowed("s3:PutObject") == WRITE_BLOBS | {"McpFunction"}
    assert allowed("s3:DeleteObject") == WRITE_BLOBS | {"PoolsFunction", "McpFunction", "SweepFunction"}
    assert allowed("sqs:ReceiveMessage") == {"JobsFunction"}
    assert not {"DiscoveryFunction", "AccessFunction", "SweepFunction"} & allowed("dynamodb:PutItem")
    for name in searching - WRITE_BLOBS | {"SweepFunction"}:
        changed = "uploads" if name in ("McpFunction", "SweepFunction") else "snapshots"
        for action, folder in {
            "s3:GetObject": "snapshots",
            "s3:PutObject": changed,
            "s3:DeleteObject": changed,
        }.items():
            objects = [each for each in statements(FUNCTIONS[name]) if action in actions([each])]
            assert all(each["Resource"]["Fn::Sub"].endswith(f"/*/{folder}/*") for each in objects)


@pytest.mark.parametrize(
    ("layer", "users"), [("Reranker", "Context Mcp Query Recall"), ("Reader", "Claims Context Jobs Mcp Query Transfer")]
)
def test_a_model_goes_to_the_functions_that_run_it(layer, users):
    having = {name for name, function in FUNCTIONS.items() if {"Ref": f"{layer}Layer"} in function["Layers"]}
    assert having == {f"{name}Function" for name in users.split()}


def test_no_function_has_more_than_lambdas_five_layers():
    assert max(len(function["Layers"]) for function in FUNCTIONS.values()) <= 5


def test_only_the_admin_function_reads_the_admin_secret():
    assert [name for name, each in FUNCTIONS.items() if "AdminSecret" in str(statements(each))] == ["AdminFunction"]


def test_a_restored_table_is_served_and_permitted():
    assert TEMPLATE.variables["RECITE_TABLE"]["Fn::If"][:2] == ["IsRestored", {"Ref": "RestoredTable"}]
    on_table = [each for each in statements(TEMPLATE.resources) if "dynamodb:" in str(each["Action"])]
    assert {each["Resource"]["Fn::If"][0] for each in on_table} == {"IsRestored"}


def test_data_is_encrypted_private_recoverable_and_retained():
    table, bucket = (TEMPLATE.resources[name] for name in ("Table", "Bucket"))
    assert all(
        each[policy].startswith("Retain")
        for each in (table, bucket)
        for policy in ("DeletionPolicy", "UpdateReplacePolicy")
    )
    assert table["Properties"]["SSESpecification"]["SSEEnabled"]
    assert table["Properties"]["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]
    assert bucket["Properties"]["BucketEncryption"]
    assert list(bucket["Properties"]["PublicAccessBlockConfiguration"].values()) == [True] * 4
    assert all(queue["SqsManagedSseEnabled"] for queue in TEMPLATE.properties("AWS::SQS::Queue").values())


def test_nothing_granted_on_the_bucket_works_without_tls():
    (denial,) = statements(TEMPLATE.resources["BucketPolicy"])
    assert (denial["Effect"], denial["Condition"]) == ("Deny", {"Bool": {"aws:SecureTransport": "false"}})
    assert {each for each in actions(statements(FUNCTIONS)) if each.startswith("s3:")} <= actions([denial])


def test_logs_expire_and_hold_nothing_that_a_caller_wrote():
    assert all("RetentionInDays" in group for group in TEMPLATE.properties("AWS::Logs::LogGroup").values())
    line = json.loads(TEMPLATE.resources["Api"]["Properties"]["AccessLogSettings"]["Format"])
    assert "$context.requestId" in line.values()
    assert not [value for value in line.values() if re.search("path|query|header|identity|message", value, re.I)]


def test_the_dashboard_is_json_and_shows_what_the_alarms_watch():
    body = json.loads(TEMPLATE.resources["Dashboard"]["Properties"]["DashboardBody"]["Fn::Sub"])
    shown = {tuple(metric[:2]) for widget in body["widgets"] for metric in widget["properties"]["metrics"]}
    watched = {
        (each["Namespace"], each["MetricName"]) for each in TEMPLATE.properties("AWS::CloudWatch::Alarm").values()
    }
    assert {("Recite", "OldestJobAge"), ("Recite", "FailedJobs")} <= watched <= shown


def test_what_is_billed_for_existing_leaves_the_sweep_room_within_a_dollar_and_a_half():
    assert 1 < sum(map(dollars, standing(TEMPLATE).values())) <= 1.5 - 0.06


def test_the_dashboard_is_off_by_default():
    assert TEMPLATE.resources["Dashboard"]["Condition"] == "HasDashboard"
    assert TEMPLATE.defaults["CreateDashboard"] == "false"


def test_every_function_can_fit_a_new_accounts_quotas():
    assert all(each.get("MemorySize", 0) <= LEAST_MEGABYTES for each in FUNCTIONS.values())
    # An account with 10 concurrent executions may reserve none.
    assert not any("ReservedConcurrentExecutions" in each for each in FUNCTIONS.values())
    trigger = FUNCTIONS["JobsFunction"]["Events"]["Jobs"]["Properties"]
    assert trigger["ScalingConfig"] == {"MaximumConcurrency": {"Ref": "WorkerConcurrency"}}


def test_all_code_comes_from_a_layer_so_that_an_upgrade_switches_it_at_once():
    assert {"shared/recite", "functions/recite_functions"} <= set(load_spec().layers["CoreLayer"].sources)
    for each in FUNCTIONS.values():
        assert each["Handler"].startswith("recite_entry.") and "CodeUri" not in each
        assert {"Ref": "CoreLayer"} in each["Layers"]


def test_a_batch_is_hidden_little_longer_than_a_worker_can_live():
    hidden = TEMPLATE.resources["JobQueue"]["Properties"]["VisibilityTimeout"]
    assert 0 <= hidden - TEMPLATE.timeouts["JobsFunction"] <= 60


@pytest.mark.parametrize("table", ["sqlite"], indirect=True)
def test_a_preflight_succeeds_on_every_route_without_a_key(anonymous):
    asking = {"Origin": "https://app.example.com", "Access-Control-Request-Method": "POST"}
    paths = {re.sub(r"\{.*?\}", "x", route.path).replace("$default", "/mem") for route in TEMPLATE.routes}
    assert {anonymous.options(path, headers=asking).status_code for path in paths} == {204}
    assert anonymous.options("/mem/notes").status_code == 405


def test_the_sweep_reports_the_age_that_the_alarm_watches(deployment, alice, capsys, monkeypatch):
    # The `recite` command sets this, and other tests run it in this process.
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    deployment.sweep()
    assert "OldestJobAge" not in capsys.readouterr().out
    with deployment.held():
        assert alice.post("/v1/workspaces/default/reindex").status_code == 202
    deployment.clock.advance(minutes=20)
    deployment.sweep()
    (line,) = (json.loads(each) for each in capsys.readouterr().out.splitlines() if "OldestJobAge" in each)
    assert line["OldestJobAge"] == [pytest.approx(1200, abs=60)]
    assert (line["_aws"]["CloudWatchMetrics"][0]["Namespace"], line["service"]) == ("Recite", "recite")


def test_no_place_in_a_path_has_two_variables():
    names = {}
    for route in TEMPLATE.routes:
        for variable in re.finditer(r"\{.*?\}", route.path):
            assert names.setdefault(route.path[: variable.start()], variable[0]) == variable[0], route.path
